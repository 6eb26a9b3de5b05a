#include "runtime/streaming/thread_count.h"

#include "base/atomic.h"

#include <dlfcn.h>
#include <stddef.h>
#include <sys/auxv.h>

static unsigned *count;

bool thread_count_leave_out(void)
{
    /* glibc exports it for debuggers. A program that has no loader has no exports either. */
    unsigned *found = getauxval(AT_BASE) ? dlsym(RTLD_DEFAULT, "__nptl_nthreads") : NULL;
    if (!found)
        return false;
    FETCH_SUB(*found, 1);
    STORE_RELAXED(count, found);
    return true;
}

void thread_count_rejoin(void)
{
    unsigned *found = LOAD_RELAXED(count);
    /* At 0 the last thread has called exit, and this one must not be the last again. */
    if (found && FETCH_ADD(*found, 1) == 0)
        FETCH_ADD(*found, 1);
}
