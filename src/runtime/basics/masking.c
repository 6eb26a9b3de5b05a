#include "runtime/basics/masking.h"

#include "signals/kernel_signals.h"

#include <pthread.h>

void block_all_signals(sigset_t *earlier)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, earlier);
}

void unblock_signals_since(const sigset_t *earlier)
{
    sigset_t others;
    sigfillset(&others);
    *kernel_part(&others) &= ~*kernel_part(earlier);
    pthread_sigmask(SIG_UNBLOCK, &others, NULL);
}
