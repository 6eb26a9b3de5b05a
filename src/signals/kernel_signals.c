#include "signals/kernel_signals.h"

#include "base/kernel_call.h"

uint64_t change_kernel_mask(int how, uint64_t mask)
{
    uint64_t earlier = 0;
    call_kernel(SYS_rt_sigprocmask, how, (long)&mask, (long)&earlier, sizeof mask);
    return earlier;
}

struct kernel_action swap_kernel_action(int number, const struct kernel_action *action)
{
    struct kernel_action earlier = {0};
    call_kernel(SYS_rt_sigaction, number, (long)action, (long)&earlier, sizeof earlier.mask);
    return earlier;
}

uint64_t pending_signals(void)
{
    uint64_t pending = 0;
    call_kernel(SYS_rt_sigpending, (long)&pending, sizeof pending, 0, 0);
    return pending;
}

int kernel_sigaltstack(const stack_t *stack, stack_t *earlier)
{
    return (int)-call_kernel(SYS_sigaltstack, (long)stack, (long)earlier, 0, 0);
}
