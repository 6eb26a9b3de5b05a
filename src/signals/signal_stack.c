#include "signals/signal_stack.h"

#include "base/atomic.h"
#include "base/kernel_call.h"
#include "signals/kernel_signals.h"
#include "unwind/machine.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <tdftrace/generated.h>

enum {
    /* Handlers with SA_ONSTACK run here if the program has no such stack. Few pages are touched. */
    USUAL_SIZE = 1 << 20,
    FRUGAL_SIZE = 1 << 16,
    GUARD_SIZE = 1 << 16,
    ROOM_TO_SWITCH = 1024, /* what a handler of ours uses before it has moved */
    ROOMY_SIZE = 1 << 16
};

struct call {
    void (*function)(void *);
    void *argument;
};

static const stack_t no_stack = {.ss_flags = SS_DISABLE};

static void (*on_small_stack)(void);

static TDFT_PER_THREAD stack_t own;
static TDFT_PER_THREAD stack_t programs; /* what the program believes, while the kernel has ours */

/* Puts ours in place, unless the kernel has one that will do. */
static void fill_in(void)
{
    stack_t current = no_stack;
    kernel_sigaltstack(NULL, &current);
    if (current.ss_sp == own.ss_sp)
        return;
    if (current.ss_size < signal_frame_size() + ROOM_TO_SWITCH) {
        programs = current;
        kernel_sigaltstack(&own, NULL);
    } else if (current.ss_size < ROOMY_SIZE && LOAD_RELAXED(on_small_stack)) {
        LOAD_RELAXED(on_small_stack)();
    }
}

void watch_for_small_signal_stacks(void (*function)(void))
{
    STORE_RELAXED(on_small_stack, function);
}

static int swap_and_hide(const stack_t *stack, stack_t *earlier)
{
    int error = kernel_sigaltstack(stack, earlier);
    if (error) {
        errno = error;
        return -1;
    }
    if (earlier && own.ss_sp && earlier->ss_sp == own.ss_sp) {
        int in_use = programs.ss_size > 0 ? earlier->ss_flags & SS_ONSTACK : 0;
        *earlier = programs;
        earlier->ss_flags |= in_use;
    }
    return 0;
}

int signal_stack_swap(const stack_t *stack, stack_t *earlier)
{
    if (!own.ss_sp || !stack)
        return swap_and_hide(stack, earlier);
    uint64_t mask = change_kernel_mask(SIG_BLOCK, UINT64_MAX);
    int result = swap_and_hide(stack, earlier);
    int error = errno;
    fill_in();
    change_kernel_mask(SIG_SETMASK, mask);
    errno = error;
    return result;
}

static size_t affordable_size(void)
{
    struct rlimit space = {0};
    struct rlimit data = {0};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    bool is_limited = space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
    return is_limited ? FRUGAL_SIZE : USUAL_SIZE;
}

static void unmap(char *guard, size_t size)
{
    call_kernel(SYS_munmap, (long)guard, (long)(GUARD_SIZE + size), 0, 0);
}

void signal_stack_create(void)
{
    if (own.ss_sp)
        return;
    size_t size = affordable_size();
    char *guard = map_unseen(GUARD_SIZE + size, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK);
    if (!guard)
        return;
    if (call_kernel(SYS_mprotect, (long)(guard + GUARD_SIZE), (long)size, PROT_READ | PROT_WRITE,
                    0) != 0) {
        unmap(guard, size);
        return;
    }
    own = (stack_t){.ss_sp = guard + GUARD_SIZE, .ss_size = size};
    fill_in();
}

void signal_stack_destroy(void)
{
    stack_t current;
    if (!own.ss_sp || kernel_sigaltstack(NULL, &current) != 0)
        return;
    if (current.ss_sp == own.ss_sp && kernel_sigaltstack(&programs, NULL) != 0)
        return;
    stack_t unused = own;
    own = (stack_t){0};
    unmap((char *)unused.ss_sp - GUARD_SIZE, unused.ss_size);
}

bool signal_stack_exists(void)
{
    return own.ss_sp != NULL;
}

/*
 * The kernel takes the stack that we have left to be free, and would put the next signal's frame
 * over this one's. The return from the handler enables it again.
 */
static void call_after_moving(void *argument)
{
    const struct call *call = argument;
    kernel_sigaltstack(&no_stack, NULL);
    call->function(call->argument);
}

void run_on_signal_stack(void (*function)(void *), void *argument)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (!own.ss_sp || here - (uintptr_t)own.ss_sp < own.ss_size)
        function(argument);
    else
        call_on_stack(&(struct call){function, argument}, call_after_moving,
                      (char *)own.ss_sp + own.ss_size);
}
