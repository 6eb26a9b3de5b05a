#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/signals/handler_shield.h"
#include "ut_probe_signal.h"

static void installed(int number, sighandler_t handler, int flags)
{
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
    int result = real.sigaction(number, action ? &wanted : NULL, earlier);
    if (result == 0 && earlier)
        hide_shield(earlier);
    if (result == 0 && action)
        installed(number, wanted.sa_handler, wanted.sa_flags);
    return result;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    probe_is_on(PROBE_SIGNAL);
    sighandler_t earlier = real.signal(number, handler);
    if (earlier != SIG_ERR)
        installed(number, handler, SA_RESTART);
    return earlier;
}

NEXT_FUNCTION(sysv_signal)

EXPORTED sighandler_t sysv_signal(int number, sighandler_t handler)
{
    sighandler_t earlier = next_sysv_signal()(number, handler);
    if (earlier != SIG_ERR)
        installed(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
    return earlier;
}
/* What `signal` means in strict ISO C. */
SAME_AS(sysv_signal, __sysv_signal);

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
    sending(number, gettid(), "raise");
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
