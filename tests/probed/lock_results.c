/* Prints what each call gives, and errno after it, in the cases where libc refuses or gives up. */
#include "../programs/older_libc.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOW(call)                                                                                 \
    do {                                                                                           \
        errno = EDOM;                                                                              \
        long result = (call);                                                                      \
        printf("%s = %ld, errno %d\n", #call, result, errno);                                      \
    } while (0)

#if HAS_GLIBC(30)
#define SHOW_IF_NEW SHOW
#else
#define SHOW_IF_NEW(call)
#endif
#define LOCK_WORD (HAS_GLIBC(0) ? 0 : 1)

static const struct timespec past = {1, 0}, bad = {1, -1};
static pthread_mutex_t mutex;
static sem_t semaphore;

static void *take(void *unused)
{
    SHOW(pthread_mutex_lock(&mutex));
    return unused;
}

static void *intrude(void *unused)
{
    SHOW(pthread_mutex_trylock(&mutex));
    SHOW(pthread_mutex_timedlock(&mutex, &past));
    SHOW(pthread_mutex_unlock(&mutex));
    return unused;
}

static void *wait_while_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    sem_wait(&semaphore);
    return unused;
}

static void *on_thread(void *(*run)(void *))
{
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, run, NULL);
    pthread_join(thread, &result);
    return result;
}

static void make_mutex(int type, int robustness, int protocol)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setrobust(&attributes, robustness);
    pthread_mutexattr_setprotocol(&attributes, protocol);
    pthread_mutex_init(&mutex, &attributes);
}

static void try_mutex(int type, int robustness, int protocol)
{
    make_mutex(type, robustness, protocol);
    SHOW_IF_NEW(pthread_mutex_clocklock(&mutex, CLOCK_BOOTTIME, &past));
    SHOW(pthread_mutex_timedlock(&mutex, &bad));
    SHOW(pthread_mutex_timedlock(&mutex, &past));
    if (type != PTHREAD_MUTEX_NORMAL)
        SHOW(pthread_mutex_lock(&mutex));
    on_thread(intrude);
    while (((volatile int *)&mutex)[LOCK_WORD])
        SHOW(pthread_mutex_unlock(&mutex));
    if (robustness == PTHREAD_MUTEX_ROBUST) {
        on_thread(take);
        SHOW(pthread_mutex_lock(&mutex));
        SHOW(pthread_mutex_unlock(&mutex));
        SHOW(pthread_mutex_lock(&mutex));
        on_thread(take);
    }
}

static void try_rwlock(void)
{
    pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    SHOW(pthread_rwlock_timedrdlock(&lock, &bad));
    pthread_rwlock_init(&lock, NULL);
    SHOW_IF_NEW(pthread_rwlock_clockwrlock(&lock, CLOCK_BOOTTIME, &past));
    SHOW(pthread_rwlock_wrlock(&lock));
#if HAS_GLIBC(0) /* musl would wait for ever */
    SHOW(pthread_rwlock_wrlock(&lock));
    SHOW(pthread_rwlock_rdlock(&lock));
#endif
    SHOW(pthread_rwlock_tryrdlock(&lock));
    SHOW(pthread_rwlock_unlock(&lock));
    SHOW(pthread_rwlock_rdlock(&lock));
    SHOW_IF_NEW(pthread_rwlock_clockwrlock(&lock, CLOCK_MONOTONIC, &past));
    SHOW(pthread_rwlock_unlock(&lock));
}

static void try_c11(void)
{
#if HAS_C11_THREADS
    mtx_t lock;
    cnd_t condition;
    mtx_init(&lock, mtx_timed);
    cnd_init(&condition);
    SHOW(mtx_lock(&lock));
    SHOW(mtx_trylock(&lock));
    SHOW(mtx_timedlock(&lock, &past));
    SHOW(cnd_timedwait(&condition, &lock, &past));
    SHOW(cnd_timedwait(&condition, &lock, &bad));
    SHOW(mtx_unlock(&lock));
    SHOW(thrd_sleep(&bad, NULL));
#endif
}

#if defined(__x86_64__) && defined(__GLIBC__)
int old_timedwait(pthread_cond_t *, pthread_mutex_t *, const struct timespec *);
__asm__(".symver old_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");

/* The old kind keeps a pointer in its first word, and leaves the rest alone. */
static void try_old_condition(void)
{
    static pthread_cond_t condition;
    make_mutex(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_STALLED, PTHREAD_PRIO_NONE);
    pthread_mutex_lock(&mutex);
    SHOW(old_timedwait(&condition, &mutex, &past));
    SHOW(condition.__align > 4096);
}
#else
static void try_old_condition(void)
{
}
#endif

int main(void)
{
    static const int types[] = {PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_RECURSIVE,
                                PTHREAD_MUTEX_ERRORCHECK};
    for (int i = 0; i < 12; i++)
        try_mutex(types[i / 4], i & 1 ? PTHREAD_MUTEX_ROBUST : PTHREAD_MUTEX_STALLED,
                  i & 2 ? PTHREAD_PRIO_INHERIT : PTHREAD_PRIO_NONE);
    try_rwlock();
    try_c11();
    try_old_condition();
    sem_init(&semaphore, 0, 1);
#if !LACKS_IN_GLIBC(25) /* which ignored the request unless it had to wait */
    SHOW(on_thread(wait_while_cancelled) == PTHREAD_CANCELED);
#endif
    SHOW(sem_timedwait(&semaphore, &bad));
    sem_init(&semaphore, 0, 1);
    SHOW(sem_wait(&semaphore));
    SHOW_IF_NEW(sem_clockwait(&semaphore, CLOCK_MONOTONIC, &past));
#if HAS_GLIBC(0)
    SHOW(pthread_join(pthread_self(), NULL));
#endif
    SHOW(nanosleep(&bad, NULL));
    SHOW(accept(-1, NULL, NULL));
    SHOW(waitpid(-1, NULL, 0));
}
