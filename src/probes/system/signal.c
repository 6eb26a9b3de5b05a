#include "base/task.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/common/open_handler.h"
#include "probes/crash/crash.h"
#include "probes/signals/handler_shield.h"
#include "signals/signal_stack.h"
#include "ut_probe_signal.h"

static void installed(int number, sighandler_t handler, int flags)
{
    remember_handler(number, handler, flags);
    if (!probe_is_on(PROBE_SIGNAL))
        return;
    note_code((const void *)(uintptr_t)handler);
    Trc_Signal_installed(number, (uintptr_t)handler, flags);
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *earlier)
{
    probe_is_on(PROBE_SIGNAL);
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    add_shield(&wanted);
    struct action_change change = CATCHING->begin_action_change(number);
    int result = real.sigaction(number, action ? &wanted : NULL, earlier);
    CATCHING->end_action_change(&change);
    if (result == 0 && earlier)
        hide_shield(earlier);
    if (result == 0 && action)
        installed(number, wanted.sa_handler, wanted.sa_flags);
    return result;
}
SAME_AS(sigaction, __sigaction);

typedef sighandler_t signal_function(int number, sighandler_t handler);

static sighandler_t install(signal_function *next, int number, sighandler_t handler, int flags)
{
    struct action_change change = CATCHING->begin_action_change(number);
    sighandler_t earlier = next(number, handler);
    CATCHING->end_action_change(&change);
    if (earlier != SIG_ERR)
        installed(number, handler, flags);
    return earlier;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    probe_is_on(PROBE_SIGNAL);
    return install(real.signal, number, handler, SA_RESTART);
}
SAME_AS(signal, bsd_signal);
SAME_AS(signal, ssignal);

NEXT_FUNCTION(sysv_signal)

EXPORTED sighandler_t sysv_signal(int number, sighandler_t handler)
{
    return install(next_sysv_signal(), number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}
/* What `signal` means in strict ISO C. */
SAME_AS(sysv_signal, __sysv_signal);

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
NEXT_FUNCTION(sigset)

EXPORTED sighandler_t sigset(int number, sighandler_t handler)
{
    return install(next_sigset(), number, handler, 0);
}
#pragma GCC diagnostic pop

EXPORTED int sigaltstack(const stack_t *stack, stack_t *earlier)
{
    return signal_stack_swap(stack, earlier);
}

/* Before the call, which may not return. */
static void sending(int number, long long target, const char *call)
{
    if (probe_is_on(PROBE_SIGNAL))
        Trc_Signal_sending(number, target, call);
}

EXPORTED int kill(pid_t process, int number)
{
    sending(number, process, "kill");
    return real.kill(process, number);
}

EXPORTED int raise(int number)
{
    sending(number, calling_thread(), "raise");
    return real.raise(number);
}

EXPORTED int sigqueue(pid_t process, int number, const union sigval value)
{
    sending(number, process, "sigqueue");
    return real.sigqueue(process, number, value);
}

EXPORTED int pthread_kill(pthread_t thread, int number)
{
    sending(number, (long long)thread, "pthread_kill");
    return real.pthread_kill(thread, number);
}
