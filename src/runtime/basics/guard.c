#include "runtime/basics/guard.h"

#include "base/invariant.h"
#include "base/pages.h"
#include "base/slice.h"
#include "runtime/basics/masking.h"

#include <alloca.h>
#include <pthread.h>

/* It only reads, so that a stack with no guard page beneath it spoils nothing. */
__attribute__((noinline)) void guard_try_stack(enum stack_need need)
{
    if (in_guard())
        return;
    volatile char *room = alloca(need);
    /* Tells the compiler that the bytes may hold anything, which is all that is asked of them. */
    __asm__("" : : "r"(room) : "memory");
    for (size_t height = need; height > 0;) {
        height -= height < SMALLEST_PAGE ? height : SMALLEST_PAGE;
        (void)room[height];
    }
}

void guard_begin(struct guard *guard)
{
    INVARIANT(this_thread.inside < UINT8_MAX);
    if (!this_thread.inside) {
        guard_try_stack(STACK_FOR_CHUNKS);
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
        unblock_signals_since(&guard->mask);
    }
}
