#include "base/readable.h"

#include "base/kernel_call.h"
#include "base/pages.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <tdftrace/generated.h>
#include <unistd.h>

enum {
    NO_SUCH_ACTION = -1,
    KERNEL_SIGSET_SIZE = _NSIG / 8
};

static uintptr_t page_of(const void *address)
{
    return (uintptr_t)address & -(uintptr_t)SMALLEST_PAGE;
}

/*
 * rt_sigprocmask copies the set before it looks at the action, so it fails with EFAULT or EINVAL
 * and changes nothing. The recorder needs this call anyway, so no sandbox is asked for more.
 */
static bool page_is_readable(uintptr_t page)
{
    return page != 0 && call_kernel(SYS_rt_sigprocmask, NO_SUCH_ACTION, (long)page, 0,
                                    KERNEL_SIGSET_SIZE) == -EINVAL;
}

bool is_readable(const void *bytes, size_t size)
{
    uintptr_t end;
    if (__builtin_add_overflow((uintptr_t)bytes, size, &end))
        return false;
    for (uintptr_t page = page_of(bytes); page < end; page += SMALLEST_PAGE) {
        if (!page_is_readable(page))
            return false;
    }
    return true;
}

const char *readable_text(const char *text)
{
    for (const char *at = text; at - text <= TDFT_RECORD_LIMIT;) {
        if (!page_is_readable(page_of(at)))
            return NULL;
        size_t rest = page_of(at) + SMALLEST_PAGE - (uintptr_t)at;
        if (strnlen(at, rest) < rest)
            break;
        at += rest;
    }
    return text;
}
