/* Waiting on a word. It is safe in a signal handler, and no cancellation point. */
#ifndef TDFT_RUNTIME_FUTEX_H
#define TDFT_RUNTIME_FUTEX_H

#include "base/calendar.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns at once unless the word is `seen`, and may return early. Less than a second. */
static inline void futex_wait(uint32_t *word, uint32_t seen, int64_t timeout_ns)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &(struct timespec){.tv_nsec = timeout_ns});
}

static inline void futex_wake(uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static inline void pause_ns(int64_t ns)
{
    futex_wait(&(uint32_t){0}, 0, ns);
}

#endif
