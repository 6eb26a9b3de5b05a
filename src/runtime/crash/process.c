#include "runtime/crash/process.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/newer_linux.h"
#include "base/pages.h"
#include "base/task.h"
#include "runtime/basics/futex.h"
#include "runtime/ring/recorder.h"

#include <errno.h>
#include <pthread.h>

enum {
    LONGEST_WAIT_MS = 10000
};

struct crash_process *crash_process;

static void claim_memory(void)
{
    if (!recorder_is_stopped())
        STORE_RELAXED(crash_process->pid, (uint32_t)calling_process());
}

bool crash_process_start(void)
{
    struct crash_process *process = pages_allocate(sizeof *process);
    if (!process)
        return false;
    madvise(process, sizeof *process, MADV_WIPEONFORK);
    process->pid = (uint32_t)calling_process();
    STORE_RELEASE(crash_process, process);
    pthread_atfork(NULL, NULL, claim_memory);
    return true;
}

bool is_borrowing_memory(void)
{
    /* After _Fork or clone, which run no handlers. */
    if (LOAD_RELAXED(crash_process->pid) == 0)
        claim_memory();
    return LOAD_RELAXED(crash_process->pid) != (uint32_t)calling_process();
}

void sleep_a_millisecond(void)
{
    int error = errno;
    pause_ns(NS_PER_MS);
    errno = error;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic builtin writes through it */
bool take_crash_lock(uint32_t *lock)
{
    uint32_t self = (uint32_t)calling_thread();
    for (int waited_ms = 0; waited_ms < LONGEST_WAIT_MS; waited_ms++) {
        uint32_t holder = 0;
        if (COMPARE_EXCHANGE(*lock, holder, self))
            return true;
        if (holder == self)
            break;
        sleep_a_millisecond();
    }
    return false;
}
