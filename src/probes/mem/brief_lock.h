/*
 * A lock that gives up rather than hang the program: a signal handler may allocate while its own
 * thread holds it, or jump away and never release it.
 */
#ifndef TDFT_PROBES_MEM_BRIEF_LOCK_H
#define TDFT_PROBES_MEM_BRIEF_LOCK_H

#include "base/atomic.h"

#include <stdint.h>

/* A zeroed one is free. */
struct brief_lock {
    uintptr_t holder;
};

static inline uintptr_t this_holder(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

bool wait_for_brief_lock(struct brief_lock *lock);

static inline bool take_brief_lock(struct brief_lock *lock)
{
    uintptr_t nobody = 0;
    return COMPARE_EXCHANGE(lock->holder, nobody, this_holder()) || wait_for_brief_lock(lock);
}

/* Waiters poll, which saves each holder an exchange. */
static inline void release_brief_lock(struct brief_lock *lock)
{
    STORE_RELEASE(lock->holder, 0);
}

#endif
