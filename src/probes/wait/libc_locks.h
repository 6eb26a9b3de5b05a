/* What libc keeps inside its locks. Static initialisers make these fields part of its ABI. */
#ifndef TDFT_PROBES_WAIT_LIBC_LOCKS_H
#define TDFT_PROBES_WAIT_LIBC_LOCKS_H

#include "base/atomic.h"
#include "base/weak.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stdint.h>

enum {
    KIND_TYPE = 3,
    KIND_SHARED = 128
};

#ifdef __GLIBC__

enum {
    KIND_ROBUST = 16,
    KIND_INHERITS_PRIORITY = 32,
    LIBC_KNOWS_ALL_OWNERS = true
};

/* Their names have changed, but not their places. */
struct rwlock_fields {
    uint32_t counts[6];
    uint32_t writer;
    uint32_t is_shared;
    uint64_t padding[2];
    uint32_t preference;
};

extern char libc_has_one_thread IF_LIBC_HAS(__libc_single_threaded);

/* False where libc does not say. */
static inline bool is_single_threaded(void)
{
    return &libc_has_one_thread && libc_has_one_thread;
}

static inline int kind_of(const pthread_mutex_t *mutex)
{
    return LOAD_RELAXED(mutex->__data.__kind);
}

static inline uint32_t word_of(const pthread_mutex_t *mutex)
{
    return (uint32_t)LOAD_RELAXED(mutex->__data.__lock);
}

static inline bool is_nested(const pthread_mutex_t *mutex)
{
    return LOAD_RELAXED(mutex->__data.__count) > 1;
}

static inline uint32_t owner_of(const pthread_mutex_t *mutex)
{
    return (uint32_t)LOAD_ACQUIRE(mutex->__data.__owner);
}

static inline bool is_owned(const pthread_mutex_t *mutex)
{
    return owner_of(mutex) != 0;
}

static inline uint32_t writer_of(const pthread_rwlock_t *lock)
{
    return LOAD_ACQUIRE(((const struct rwlock_fields *)lock)->writer);
}

static inline bool has_writer(const pthread_rwlock_t *lock)
{
    return writer_of(lock) != 0;
}

static inline bool is_shared(const pthread_rwlock_t *lock)
{
    return ((const struct rwlock_fields *)lock)->is_shared;
}

#else

enum {
    KIND_ROBUST = 4,
    KIND_INHERITS_PRIORITY = 8,
    LIBC_KNOWS_ALL_OWNERS = false,
    WRITER_INSIDE = 0x7fffffff
};

static inline bool is_single_threaded(void)
{
    return false;
}

static inline int kind_of(const pthread_mutex_t *mutex)
{
    return LOAD_RELAXED(mutex->__u.__i[0]);
}

static inline uint32_t word_of(const pthread_mutex_t *mutex)
{
    return (uint32_t)LOAD_RELAXED(mutex->__u.__i[1]);
}

static inline bool is_nested(const pthread_mutex_t *mutex)
{
    return (kind_of(mutex) & KIND_TYPE) == PTHREAD_MUTEX_RECURSIVE &&
           LOAD_RELAXED(mutex->__u.__i[5]) > 0;
}

/* musl does not record who holds an ordinary mutex, or a read-write lock. */
static inline uint32_t owner_of(const pthread_mutex_t *mutex)
{
    return kind_of(mutex) & ~KIND_SHARED ? word_of(mutex) & FUTEX_TID_MASK : 0;
}

static inline bool is_owned(const pthread_mutex_t *mutex)
{
    return word_of(mutex) & FUTEX_TID_MASK;
}

static inline uint32_t writer_of(const pthread_rwlock_t *lock)
{
    (void)lock;
    return 0;
}

static inline bool has_writer(const pthread_rwlock_t *lock)
{
    return (LOAD_RELAXED(lock->__u.__i[0]) & WRITER_INSIDE) == WRITER_INSIDE;
}

static inline bool is_shared(const pthread_rwlock_t *lock)
{
    return lock->__u.__i[2];
}

#endif

/* True if a reader queues behind a writer that waits. */
bool prefers_writers(const pthread_rwlock_t *lock);

#endif
