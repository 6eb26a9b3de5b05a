/*
 * Condition variables. Signalled or not, and timed or not, a waiter cannot go on until it has its
 * mutex again, so its table names that mutex throughout.
 */
#include "probes/wait/mutexes.h"
#include "probes/wait/waiting.h"

static void begin(struct pending_wait *pending, const void *condition, pthread_mutex_t *mutex,
                  const void *caller)
{
    *pending = (struct pending_wait){
        .wait = {.kind = WAIT_CONDITION,
                 .object = (uintptr_t)condition,
                 .lock = (uintptr_t)mutex,
                 .flags = flags_of_mutex(mutex)},
        .caller = caller,
        .find_owner = find_mutex_owner,
    };
    note_mutex_release(mutex);
    begin_wait(pending);
}

static int end(struct pending_wait *pending, int error)
{
    end_wait(pending);
    /* After a timeout it has the mutex again, and a bad deadline never released it. */
    bool has_mutex = error == ETIMEDOUT || error == EINVAL;
    note_mutex_taken(current_table(), (pthread_mutex_t *)pending->wait.lock, has_mutex ? 0 : error,
                     pending->wait.site);
    return error;
}

static int wait_for_ever(pthread_cond_t *condition, pthread_mutex_t *mutex, const void *caller)
{
    struct pending_wait pending;
    begin(&pending, condition, mutex, caller);
    return end(&pending, libc.pthread_cond_wait(condition, mutex));
}

static int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex,
                      const struct timespec *deadline, const void *caller)
{
    struct pending_wait pending;
    begin(&pending, condition, mutex, caller);
    return end(&pending, libc.pthread_cond_timedwait(condition, mutex, deadline));
}

EXPORTED int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    if (!wait_probe_is_on())
        return libc.pthread_cond_wait(condition, mutex);
    return wait_for_ever(condition, mutex, CALLER);
}

EXPORTED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    const struct timespec *deadline)
{
    if (!wait_probe_is_on())
        return libc.pthread_cond_timedwait(condition, mutex, deadline);
    return wait_until(condition, mutex, deadline, CALLER);
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    clockid_t clock, const struct timespec *deadline)
{
    if (!wait_probe_is_on())
        return libc.pthread_cond_clockwait(condition, mutex, clock, deadline);
    struct pending_wait pending;
    begin(&pending, condition, mutex, CALLER);
    return end(&pending, libc.pthread_cond_clockwait(condition, mutex, clock, deadline));
}

EXPORTED int cnd_wait(cnd_t *condition, mtx_t *mutex)
{
    if (!wait_probe_is_on())
        return libc.cnd_wait(condition, mutex);
    return c11_result(wait_for_ever((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, CALLER));
}

EXPORTED int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline)
{
    if (!wait_probe_is_on())
        return libc.cnd_timedwait(condition, mutex, deadline);
    return c11_result(
        wait_until((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, deadline, CALLER));
}

#if defined(__x86_64__) && defined(__GLIBC__)
/*
 * glibc still has an older kind of condition variable, with another layout. Code gets it if it was
 * linked without symbol versions, and must then get it from us too.
 */
__asm__(".symver pthread_cond_wait, pthread_cond_wait@@@GLIBC_2.3.2\n"
        ".symver pthread_cond_timedwait, pthread_cond_timedwait@@@GLIBC_2.3.2\n"
        ".symver old_wait, pthread_cond_wait@GLIBC_2.2.5, remove\n"
        ".symver old_timed_wait, pthread_cond_timedwait@GLIBC_2.2.5, remove");

static void *old_function(void **known, const char *name)
{
    if (!LOAD_RELAXED(*known))
        STORE_RELAXED(*known, dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5"));
    return LOAD_RELAXED(*known);
}

EXPORTED int old_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
EXPORTED int old_timed_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                            const struct timespec *deadline);

int old_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    static void *known;
    __typeof__(&old_wait) next;
    *(void **)&next = old_function(&known, "pthread_cond_wait");
    if (!wait_probe_is_on())
        return next(condition, mutex);
    struct pending_wait pending;
    begin(&pending, condition, mutex, CALLER);
    return end(&pending, next(condition, mutex));
}

int old_timed_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                   const struct timespec *deadline)
{
    static void *known;
    __typeof__(&old_timed_wait) next;
    *(void **)&next = old_function(&known, "pthread_cond_timedwait");
    if (!wait_probe_is_on())
        return next(condition, mutex, deadline);
    struct pending_wait pending;
    begin(&pending, condition, mutex, CALLER);
    return end(&pending, next(condition, mutex, deadline));
}
#endif
