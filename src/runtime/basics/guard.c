#include "runtime/basics/guard.h"

#include "base/invariant.h"
#include "base/slice.h"

#include <pthread.h>

void guard_begin(struct guard *guard)
{
    INVARIANT(this_thread.inside < UINT8_MAX);
    if (!this_thread.inside) {
        /* The kernel kills a thread that faults with the signal blocked. */
        static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
        sigset_t blocked;
        sigfillset(&blocked);
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            sigdelset(&blocked, faults[i]);
        pthread_sigmask(SIG_BLOCK, &blocked, &guard->mask);
        /* open and write are cancellation points, and a tracepoint must not become one. */
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard->cancel_state);
    }
    this_thread.inside++;
    guard->lane = tdft_current_lane;
    tdft_current_lane = NULL;
}

void guard_end(const struct guard *guard)
{
    INVARIANT(in_guard());
    tdft_current_lane = guard->lane;
    if (--this_thread.inside == 0) {
        pthread_setcancelstate(guard->cancel_state, NULL);
        pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
    }
}
