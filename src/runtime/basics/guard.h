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

/* The most stack that each kind of guarded work takes. */
enum stack_need {
    STACK_FOR_CHUNKS = 1536,
    STACK_FOR_TEXT = 5 * 1024,
#ifdef __GLIBC__
    STACK_FOR_PRINTING = STACK_FOR_TEXT,
#else
    STACK_FOR_PRINTING = 12 * 1024, /* musl's printf takes 7 KiB for a double */
#endif
    STACK_FOR_FILES = 8 * 1024
};

/*
 * Overflows the stack now if the work would. A handler that jumps out of a guard would leave
 * signals blocked and locks held, while one that jumps out of here leaves nothing behind.
 */
void guard_try_stack(enum stack_need need);

/*
 * Guards nest, and only the outermost costs system calls. Faults stay deliverable. Work that needs
 * more than STACK_FOR_CHUNKS calls guard_try_stack first.
 */
void guard_begin(struct guard *guard);
void guard_end(const struct guard *guard);

/* The drain thread always is, since it takes no signals and records nothing. */
static inline bool in_guard(void)
{
    return this_thread.inside > 0;
}

#endif
