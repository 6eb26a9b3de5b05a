#include "runtime/ring/populate.h"

#include "base/kernel_call.h"
#include "base/newer_linux.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdint.h>
#include <unistd.h>

/* The kernel adds 0 to a word, and answers EFAULT where we would get SIGBUS. */
static bool touch(uintptr_t page)
{
    uint32_t nobody_waits = 0;
    return syscall(SYS_futex, &nobody_waits, FUTEX_WAKE_OP_PRIVATE, 0, 0, page,
                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 1)) >= 0;
}

bool populate(void *address, size_t size)
{
    size_t page_size = (size_t)getpagesize();
    uintptr_t page = (uintptr_t)address & -page_size;
    uintptr_t end = (uintptr_t)address + size;
    long result = call_kernel(SYS_madvise, (long)page, (long)(end - page), MADV_POPULATE_WRITE, 0);
    if (result != -EINVAL)
        return result == 0;
    /* That advice came with Linux 5.14. */
    while (page < end && touch(page))
        page += page_size;
    return page >= end;
}
