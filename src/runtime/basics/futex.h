/* Waiting on a word. It is safe in a signal handler, and no cancellation point. */
#ifndef TDFT_RUNTIME_BASICS_FUTEX_H
#define TDFT_RUNTIME_BASICS_FUTEX_H

#include "base/calendar.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ALL_WAITERS = INT_MAX
};

/* Returns at once unless the word is `seen`, and may return early. Less than a second. */
static inline void futex_wait_for(uint32_t *word, uint32_t seen, int64_t timeout_ns)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &(struct timespec){.tv_nsec = timeout_ns});
}

/*
 * Every waiter is woken by someone, and the timeout is only a safety net. It must be long:
 * thousands of threads that poll take all the CPUs from the one that they are waiting for.
 */
static inline void futex_wait(uint32_t *word, uint32_t seen)
{
    futex_wait_for(word, seen, 900 * NS_PER_MS);
}

static inline void futex_wake(uint32_t *word, int waiters)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, waiters);
}

/* For a word in memory that another process has mapped too. */
static inline void shared_futex_wait_for(uint32_t *word, uint32_t seen, int64_t timeout_ns)
{
    syscall(SYS_futex, word, FUTEX_WAIT, seen, &(struct timespec){.tv_nsec = timeout_ns});
}

static inline void shared_futex_wake(uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, ALL_WAITERS);
}

static inline void pause_ns(int64_t ns)
{
    futex_wait_for(&(uint32_t){0}, 0, ns);
}

#endif
