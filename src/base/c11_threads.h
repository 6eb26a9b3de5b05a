/* <threads.h>, which glibc has had since 2.28. Wrappers built for an older one need it too. */
#ifndef TDFT_BASE_C11_THREADS_H
#define TDFT_BASE_C11_THREADS_H

#if __has_include(<threads.h>)
#include <threads.h>
#else

#include <pthread.h>

enum {
    thrd_success,
    thrd_busy,
    thrd_error,
    thrd_nomem,
    thrd_timedout
};

typedef pthread_t thrd_t;
typedef pthread_mutex_t mtx_t;
typedef pthread_cond_t cnd_t;
typedef int (*thrd_start_t)(void *);

int thrd_create(thrd_t *thread, thrd_start_t run, void *argument);
int thrd_join(thrd_t thread, int *result);
int thrd_sleep(const struct timespec *length, struct timespec *left);
int mtx_lock(mtx_t *mutex);
int mtx_trylock(mtx_t *mutex);
int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline);
int mtx_unlock(mtx_t *mutex);
int cnd_wait(cnd_t *condition, mtx_t *mutex);
int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline);

#endif

#endif
