/* Short names for the compiler's atomics, which also work on the plain fields of mapped files. */
#ifndef TDFT_BASE_ATOMIC_H
#define TDFT_BASE_ATOMIC_H

#include <stdbool.h>

#define LOAD_RELAXED(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define LOAD_ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE_RELAXED(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define STORE_RELEASE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

/* These give the earlier value, and both acquire and release. */
#define FETCH_ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_ACQ_REL)
#define FETCH_SUB(place, value) __atomic_fetch_sub(&(place), value, __ATOMIC_ACQ_REL)
#define FETCH_AND(place, value) __atomic_fetch_and(&(place), value, __ATOMIC_ACQ_REL)
#define FETCH_OR(place, value) __atomic_fetch_or(&(place), value, __ATOMIC_ACQ_REL)
#define EXCHANGE(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_ACQ_REL)

/* On failure, `expected` gets what was found. */
#define COMPARE_EXCHANGE(place, expected, value)                                                   \
    __atomic_compare_exchange_n(&(place), &(expected), value, false, __ATOMIC_ACQ_REL,             \
                                __ATOMIC_ACQUIRE)

#define FENCE_ACQUIRE() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define FENCE_RELEASE() __atomic_thread_fence(__ATOMIC_RELEASE)

#endif
