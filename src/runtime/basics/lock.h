/* A mutex in one word, for use in a guard. A forked child resets it to LOCK_FREE. */
#ifndef TDFT_RUNTIME_BASICS_LOCK_H
#define TDFT_RUNTIME_BASICS_LOCK_H

#include "base/atomic.h"
#include "base/invariant.h"
#include "runtime/basics/futex.h"
#include "runtime/basics/guard.h"

enum {
    LOCK_FREE,
    LOCK_TAKEN,
    LOCK_AWAITED
};

/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic builtin writes through it */
static inline bool lock_try(uint32_t *lock)
{
    INVARIANT(in_guard());
    uint32_t expected = LOCK_FREE;
    return COMPARE_EXCHANGE(*lock, expected, LOCK_TAKEN);
}

static inline void lock_take(uint32_t *lock)
{
    if (lock_try(lock))
        return;
    while (EXCHANGE(*lock, LOCK_AWAITED) != LOCK_FREE)
        futex_wait(lock, LOCK_AWAITED);
}

static inline void lock_release(uint32_t *lock)
{
    INVARIANT(LOAD_RELAXED(*lock) != LOCK_FREE);
    /* Pairs with the exchanges in lock_try and lock_take. */
    if (EXCHANGE(*lock, LOCK_FREE) == LOCK_AWAITED)
        futex_wake(lock, 1);
}

#endif
