#include "unwind/stack_bounds.h"

#include "base/kernel_call.h"
#include "base/pages.h"
#include "base/readable.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <tdftrace/generated.h>

enum {
    /* Further below what is known than this, a stack is taken to be another one. */
    LONGEST_EXTENSION = 8 << 20
};

/* The stack that the thread began on. pthread_getattr_np would allocate, and read files. */
static TDFT_PER_THREAD struct {
    uintptr_t top;
    uintptr_t lowest_seen;
    uintptr_t floor; /* a page beneath it that cannot be read */
} home;

/*
 * The kernel puts random bytes above the first thread's frames, and libc a descriptor above
 * others'.
 */
static void find_top(void)
{
    bool is_first = call_kernel(SYS_gettid, 0, 0, 0, 0) == call_kernel(SYS_getpid, 0, 0, 0, 0);
    uintptr_t top = is_first ? getauxval(AT_RANDOM) : (uintptr_t)pthread_self();
    home.lowest_seen = top;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    home.top = top;
}

/* Upwards, since to touch the pages beneath the first thread's stack would make it grow. */
static bool extend_down_to(uintptr_t start)
{
    if (start <= home.floor || home.lowest_seen - start > LONGEST_EXTENSION)
        return false;
    for (uintptr_t page = start; page < home.lowest_seen; page += SMALLEST_PAGE) {
        if (!is_readable((const void *)page, 1)) {
            home.floor = page;
            return false;
        }
    }
    home.lowest_seen = start;
    return true;
}

bool is_on_home_stack(uintptr_t stack_pointer)
{
    if (!home.top)
        find_top();
    uintptr_t page = stack_pointer - stack_pointer % SMALLEST_PAGE;
    return stack_pointer < home.top && (stack_pointer >= home.lowest_seen || extend_down_to(page));
}

uintptr_t end_of_readable_stack(uintptr_t stack_pointer)
{
    uintptr_t page = stack_pointer - stack_pointer % SMALLEST_PAGE;
    return is_on_home_stack(stack_pointer) ? home.top : page + SMALLEST_PAGE;
}
