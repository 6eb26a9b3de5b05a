/* A lock is tried first, and only one that is busy is waited for. */
#include "probes/wait/mutexes.h"

#include "probes/wait/libc_locks.h"
#include "probes/wait/waiting.h"

uint32_t find_mutex_owner(uint64_t lock)
{
    const pthread_mutex_t *mutex = (const void *)lock;
    uint32_t owner = owner_of(mutex);
    return !LIBC_KNOWS_ALL_OWNERS && !owner && is_owned(mutex) ? listed_holder(lock) : owner;
}

static bool refuses_strangers(const pthread_mutex_t *mutex)
{
    int type = kind_of(mutex) & KIND_TYPE;
    return type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK ||
           (kind_of(mutex) & (KIND_ROBUST | KIND_INHERITS_PRIORITY));
}

uint16_t flags_of_mutex(const pthread_mutex_t *mutex)
{
    return (kind_of(mutex) & KIND_ROBUST ? WAIT_IS_ROBUST : 0) |
           (kind_of(mutex) & KIND_SHARED ? WAIT_IS_SHARED : 0);
}

/* A recursive mutex is listed once, with the place of its outermost lock. */
void note_mutex_taken(struct thread_table *table, const pthread_mutex_t *mutex, int error,
                      uint64_t site)
{
    if (error == EOWNERDEAD)
        drop_for_ended_owner((uintptr_t)mutex);
    if (table && (error == 0 || error == EOWNERDEAD) && !is_nested(mutex))
        hold(table, (uintptr_t)mutex, site);
}

void note_mutex_release(const pthread_mutex_t *mutex)
{
    struct thread_table *table = current_table();
    /* A cleanup handler is releasing what cancellation retook. */
    if (table && table->wait.kind == WAIT_CONDITION && table->wait.lock == (uintptr_t)mutex) {
        abandon_wait();
        return;
    }
    if (!is_owned(mutex) || is_nested(mutex))
        return;
    /* Until it is made consistent, a robust mutex does not have its owner's id. */
    uint32_t owner =
        kind_of(mutex) & KIND_ROBUST ? word_of(mutex) & FUTEX_TID_MASK : owner_of(mutex);
    if (!refuses_strangers(mutex) || owner == own_id())
        drop((uintptr_t)mutex, owner);
}

static inline int try_mutex(pthread_mutex_t *mutex)
{
    int kind = kind_of(mutex);
    /* glibc's trylock leaves an unrecoverable mutex locked. A deadline in the past does not. */
    if (kind & KIND_ROBUST) {
        int error = libc.pthread_mutex_timedlock(mutex, &(struct timespec){0});
        return error == ETIMEDOUT ? EBUSY : error;
    }
    /* With one thread, glibc's lock needs no atomic instruction, but its trylock uses one. */
    if (is_single_threaded() && !(kind & KIND_SHARED) && !word_of(mutex))
        return libc.pthread_mutex_lock(mutex);
    return libc.pthread_mutex_trylock(mutex);
}

struct request {
    pthread_mutex_t *mutex;
    const void *caller;
    enum {
        FOR_EVER,
        UNTIL_TIME,
        UNTIL_TIME_ON_CLOCK
    } patience;
    clockid_t clock;
    const struct timespec *deadline;
};

static int call_libc(const struct request *request)
{
    if (request->patience == FOR_EVER)
        return libc.pthread_mutex_lock(request->mutex);
    if (request->patience == UNTIL_TIME)
        return libc.pthread_mutex_timedlock(request->mutex, request->deadline);
    return libc.pthread_mutex_clocklock(request->mutex, request->clock, request->deadline);
}

static int wait_for_mutex(const struct request *request)
{
    pthread_mutex_t *mutex = request->mutex;
    if ((kind_of(mutex) & KIND_TYPE) == PTHREAD_MUTEX_ERRORCHECK && owner_of(mutex) == own_id())
        return call_libc(request);
    struct pending_wait pending = {
        .wait = {.kind = WAIT_MUTEX,
                 .object = (uintptr_t)mutex,
                 .lock = (uintptr_t)mutex,
                 .flags = flags_of_mutex(mutex)},
        .caller = request->caller,
        .find_owner = find_mutex_owner,
    };
    if (request->patience != FOR_EVER)
        pending.wait.flags |= WAIT_IS_LIMITED;
    begin_wait(&pending);
    int error = call_libc(request);
    end_wait(&pending);
    note_mutex_taken(current_table(), mutex, error, pending.wait.site);
    return error;
}

static int finish_lock(const struct request *request, int error_of_try)
{
    if (error_of_try == EBUSY)
        return wait_for_mutex(request);
    note_mutex_taken(current_table(), request->mutex, error_of_try, site_of_lock(request->caller));
    return error_of_try;
}

static int lock(const struct request *request)
{
    if (!own_table() && !may_note_waits())
        return call_libc(request);
    bool may_be_refused =
        request->patience != FOR_EVER && !is_valid_deadline(request->clock, request->deadline);
    return finish_lock(request, may_be_refused ? call_libc(request) : try_mutex(request->mutex));
}

static inline int lock_quickly(pthread_mutex_t *mutex, const void *caller)
{
    struct thread_table *table = current_table();
    if (!table)
        return lock(&(struct request){.mutex = mutex, .caller = caller});
    int error = try_mutex(mutex);
    if (error)
        return finish_lock(&(struct request){.mutex = mutex, .caller = caller}, error);
    if (!is_nested(mutex))
        hold(table, (uintptr_t)mutex, site_of_lock(caller));
    return 0;
}

static int try_lock(pthread_mutex_t *mutex, const void *caller)
{
    struct thread_table *table = own_table();
    int error = libc.pthread_mutex_trylock(mutex);
    if (table && error != EBUSY)
        note_mutex_taken(table, mutex, error, site_of_lock(caller));
    return error;
}

__attribute__((noinline)) static int unlock_slowly(pthread_mutex_t *mutex)
{
    if (wait_probe_is_on())
        note_mutex_release(mutex);
    return libc.pthread_mutex_unlock(mutex);
}

static inline int unlock(pthread_mutex_t *mutex)
{
    struct thread_table *table = current_table();
    if (table && !is_nested(mutex) && drop_if_latest(table, (uintptr_t)mutex))
        return libc.pthread_mutex_unlock(mutex);
    return unlock_slowly(mutex);
}

EXPORTED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (LOAD_ACQUIRE(wait_probe_state) == WAIT_PROBE_OFF)
        return libc.pthread_mutex_lock(mutex);
    return lock_quickly(mutex, CALLER);
}

EXPORTED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return lock(&(struct request){mutex, CALLER, UNTIL_TIME, CLOCK_REALTIME, deadline});
}

EXPORTED int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                     const struct timespec *deadline)
{
    return lock(&(struct request){mutex, CALLER, UNTIL_TIME_ON_CLOCK, clock, deadline});
}

EXPORTED int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return try_lock(mutex, CALLER);
}

EXPORTED int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return unlock(mutex);
}

int c11_result(int error)
{
    switch (error) {
    case 0:
        return thrd_success;
    case ENOMEM:
        return thrd_nomem;
    case ETIMEDOUT:
        return thrd_timedout;
    case EBUSY:
        return thrd_busy;
    default:
        return thrd_error;
    }
}

/* A mtx_t is a pthread_mutex_t, but its functions do not call the others by name. */
EXPORTED int mtx_lock(mtx_t *mutex)
{
    if (!wait_probe_is_on())
        return libc.mtx_lock(mutex);
    return c11_result(lock_quickly((pthread_mutex_t *)mutex, CALLER));
}

EXPORTED int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline)
{
    if (!wait_probe_is_on())
        return libc.mtx_timedlock(mutex, deadline);
    struct request request = {(pthread_mutex_t *)mutex, CALLER, UNTIL_TIME, CLOCK_REALTIME,
                              deadline};
    return c11_result(lock(&request));
}

EXPORTED int mtx_trylock(mtx_t *mutex)
{
    if (!wait_probe_is_on())
        return libc.mtx_trylock(mutex);
    return c11_result(try_lock((pthread_mutex_t *)mutex, CALLER));
}

EXPORTED int mtx_unlock(mtx_t *mutex)
{
    if (!wait_probe_is_on())
        return libc.mtx_unlock(mutex);
    return c11_result(unlock((pthread_mutex_t *)mutex));
}
