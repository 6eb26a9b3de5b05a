#include "probes/signals/restarts.h"

#include "base/newer_linux.h"
#include "base/slice.h"
#include "signals/kernel_signals.h"
#include "unwind/machine.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>

/* Those of signal(7). Others, such as fork, restart whatever the handler's flags. */
static bool heeds_restart_flag(long call, uintptr_t second_argument)
{
    static const long calls[] = {
        SYS_read,    SYS_readv,     SYS_write,           SYS_writev,      SYS_ioctl,
        SYS_openat,  SYS_wait4,     SYS_waitid,          SYS_accept,      SYS_accept4,
        SYS_connect, SYS_recvfrom,  SYS_recvmsg,         SYS_recvmmsg,    SYS_sendto,
        SYS_sendmsg, SYS_sendmmsg,  SYS_sendfile,        SYS_splice,      SYS_flock,
        SYS_fcntl,   SYS_getrandom, SYS_mq_timedreceive, SYS_mq_timedsend};
    if (call == SYS_futex) {
        int operation = (int)second_argument & FUTEX_CMD_MASK;
        return operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (call == calls[i])
            return true;
    }
    return false;
}

static bool next_handler_interrupts(const sigset_t *blocked)
{
    uint64_t pending = pending_signals();
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        if (!(pending & signal_bit(number)) || sigismember(blocked, number))
            continue;
        struct kernel_action action = swap_kernel_action(number, NULL);
        if (has_handler(&action))
            return !(action.flags & SA_RESTART);
    }
    return false;
}

void undo_unwanted_restart(ucontext_t *context)
{
    uintptr_t second_argument;
    long call = restarting_call(context, &second_argument);
    if (heeds_restart_flag(call, second_argument) && next_handler_interrupts(&context->uc_sigmask))
        fail_restarting_call(context, EINTR);
}
