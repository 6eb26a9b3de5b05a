/* A guard covers a stretch of rare work that no signal handler and no tracepoint may enter. */
#ifndef TDFT_RUNTIME_BASICS_GUARD_H
#define TDFT_RUNTIME_BASICS_GUARD_H

#include "runtime/basics/this_thread.h"

#include <tdftrace/generated.h>

#include <signal.h>

struct guard {
    sigset_t mask;
    int cancel_state;
    struct tdft_lane *lane; /* becomes the thread's lane again at the end */
};

/* Guards nest, and only the outermost costs system calls. Faults stay deliverable. */
void guard_begin(struct guard *guard);
void guard_end(const struct guard *guard);

/* The drain thread always is, since it takes no signals and records nothing. */
static inline bool in_guard(void)
{
    return this_thread.inside > 0;
}

#endif
