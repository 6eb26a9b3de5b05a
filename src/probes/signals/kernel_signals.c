#include "probes/signals/kernel_signals.h"

#include "probes/common/next_function.h"

#include <sys/syscall.h>
#include <unistd.h>

/* Our own `syscall` would hide what the kernel has. */
NEXT_FUNCTION(syscall)

uint64_t change_kernel_mask(int how, uint64_t mask)
{
    uint64_t earlier = 0;
    next_syscall()(SYS_rt_sigprocmask, how, &mask, &earlier, sizeof mask);
    return earlier;
}

struct kernel_action swap_kernel_action(int number, const struct kernel_action *action)
{
    struct kernel_action earlier = {0};
    next_syscall()(SYS_rt_sigaction, number, action, &earlier, sizeof earlier.mask);
    return earlier;
}

uint64_t pending_signals(void)
{
    uint64_t pending = 0;
    next_syscall()(SYS_rt_sigpending, &pending, sizeof pending);
    return pending;
}

int kernel_sigaltstack(const stack_t *stack, stack_t *earlier)
{
    return (int)next_syscall()(SYS_sigaltstack, stack, earlier);
}
