#include "runtime/section.h"

#include "base/slice.h"

#include <pthread.h>

__thread struct thread_state this_thread;
__thread struct tdft_lane *tdft_current_lane;

void section_begin(struct section *section)
{
    if (!this_thread.inside) {
        /* The kernel kills a thread that faults with the signal blocked. */
        static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
        sigset_t blocked;
        sigfillset(&blocked);
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            sigdelset(&blocked, faults[i]);
        pthread_sigmask(SIG_BLOCK, &blocked, &section->mask);
        /* open and write are cancellation points, and a tracepoint must not become one. */
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &section->cancel_state);
    }
    this_thread.inside++;
    section->lane = tdft_current_lane;
    tdft_current_lane = NULL;
}

void section_end(const struct section *section)
{
    tdft_current_lane = section->lane;
    if (--this_thread.inside == 0) {
        pthread_setcancelstate(section->cancel_state, NULL);
        pthread_sigmask(SIG_SETMASK, &section->mask, NULL);
    }
}
