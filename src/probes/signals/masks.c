/* The calls that change a thread's signal mask. */
#include "probes/crash/crash.h"
#include "probes/signals/hidden_signal.h"

static int change_mask(mask_function *const *next, int how, const sigset_t *set, sigset_t *earlier)
{
    sigset_t copy;
    set = without_hidden_signal(set, &copy);
    if (!probe_is_on(PROBE_CRASH))
        return (*next)(how, set, earlier);
    return CATCHING->change_mask_through(*next, how, set, earlier);
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *earlier)
{
    return change_mask(&real.sigprocmask, how, set, earlier);
}

EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *earlier)
{
    return change_mask(&real.pthread_sigmask, how, set, earlier);
}
