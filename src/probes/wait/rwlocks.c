/* Read-write locks. libc may know a writer, but only the tables know the readers. */
#include "probes/wait/holding.h"
#include "probes/wait/libc_locks.h"
#include "probes/wait/waiting.h"

struct request {
    pthread_rwlock_t *lock;
    const void *caller;
    enum wait_kind kind;
    bool has_deadline;
    clockid_t clock;
    const struct timespec *deadline;
};

static uint64_t entry_for(const pthread_rwlock_t *lock, enum wait_kind kind)
{
    return (uintptr_t)lock + (kind == WAIT_READ_LOCK ? HELD_FOR_READING : 0);
}

static uint32_t find_writer(uint64_t lock)
{
    const pthread_rwlock_t *rwlock = (const void *)lock;
    return !LIBC_KNOWS_ALL_OWNERS && has_writer(rwlock) ? listed_holder(lock) : writer_of(rwlock);
}

static int note_result(pthread_rwlock_t *lock, enum wait_kind kind, const void *caller, int error)
{
    struct thread_table *table = current_table();
    if (table && error == 0)
        hold(table, entry_for(lock, kind), site_of_lock(caller));
    return error;
}

static int try_libc(pthread_rwlock_t *lock, enum wait_kind kind)
{
    return kind == WAIT_READ_LOCK ? libc.pthread_rwlock_tryrdlock(lock)
                                  : libc.pthread_rwlock_trywrlock(lock);
}

static int call_libc(const struct request *request)
{
    bool is_read = request->kind == WAIT_READ_LOCK;
    if (!request->has_deadline)
        return (is_read ? libc.pthread_rwlock_rdlock : libc.pthread_rwlock_wrlock)(request->lock);
    if (request->clock == CLOCK_REALTIME)
        return (is_read ? libc.pthread_rwlock_timedrdlock
                        : libc.pthread_rwlock_timedwrlock)(request->lock, request->deadline);
    return (is_read ? libc.pthread_rwlock_clockrdlock : libc.pthread_rwlock_clockwrlock)(
        request->lock, request->clock, request->deadline);
}

static uint16_t flags_of(const struct request *request)
{
    const pthread_rwlock_t *lock = request->lock;
    return (request->has_deadline ? WAIT_IS_LIMITED : 0) | (is_shared(lock) ? WAIT_IS_SHARED : 0) |
           (prefers_writers(lock) ? WAIT_PREFERS_WRITERS : 0);
}

static int wait_for_lock(const struct request *request)
{
    pthread_rwlock_t *lock = request->lock;
    /* libc answers EDEADLK. */
    if (writer_of(lock) == own_id())
        return call_libc(request);
    struct pending_wait pending = {
        .wait = {.kind = (uint16_t)request->kind,
                 .object = (uintptr_t)lock,
                 .lock = (uintptr_t)lock,
                 .flags = flags_of(request)},
        .caller = request->caller,
        .find_owner = find_writer,
    };
    begin_wait(&pending);
    int error = call_libc(request);
    end_wait(&pending);
    struct thread_table *table = current_table();
    if (table && error == 0)
        hold(table, entry_for(lock, request->kind), pending.wait.site);
    return error;
}

static int take(const struct request *request)
{
    if (!own_table() && !may_note_waits())
        return call_libc(request);
    bool may_be_refused =
        request->has_deadline && !is_valid_deadline(request->clock, request->deadline);
    int error = may_be_refused ? call_libc(request) : try_libc(request->lock, request->kind);
    if (error == EBUSY)
        return wait_for_lock(request);
    return note_result(request->lock, request->kind, request->caller, error);
}

static inline int take_quickly(pthread_rwlock_t *lock, enum wait_kind kind, const void *caller)
{
    struct thread_table *table = current_table();
    if (!table || try_libc(lock, kind) != 0)
        return take(&(struct request){.lock = lock, .caller = caller, .kind = kind});
    hold(table, entry_for(lock, kind), site_of_lock(caller));
    return 0;
}

#define WRAPPERS(mode, wait_kind)                                                                  \
    EXPORTED int pthread_rwlock_##mode(pthread_rwlock_t *lock)                                     \
    {                                                                                              \
        if (LOAD_ACQUIRE(wait_probe_state) == WAIT_PROBE_OFF)                                      \
            return libc.pthread_rwlock_##mode(lock);                                               \
        return take_quickly(lock, wait_kind, CALLER);                                              \
    }                                                                                              \
    EXPORTED int pthread_rwlock_try##mode(pthread_rwlock_t *lock)                                  \
    {                                                                                              \
        own_table();                                                                               \
        return note_result(lock, wait_kind, CALLER, try_libc(lock, wait_kind));                    \
    }                                                                                              \
    EXPORTED int pthread_rwlock_timed##mode(pthread_rwlock_t *lock, const struct timespec *until)  \
    {                                                                                              \
        return take(&(struct request){lock, CALLER, wait_kind, true, CLOCK_REALTIME, until});      \
    }                                                                                              \
    EXPORTED int pthread_rwlock_clock##mode(pthread_rwlock_t *lock, clockid_t clock,               \
                                            const struct timespec *until)                          \
    {                                                                                              \
        return take(&(struct request){lock, CALLER, wait_kind, true, clock, until});               \
    }

WRAPPERS(rdlock, WAIT_READ_LOCK)
WRAPPERS(wrlock, WAIT_WRITE_LOCK)

EXPORTED int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    struct thread_table *table = current_table();
    uint64_t entry = entry_for(lock, has_writer(lock) ? WAIT_WRITE_LOCK : WAIT_READ_LOCK);
    if (!(table && drop_if_latest(table, entry)) && wait_probe_is_on())
        drop(entry, writer_of(lock));
    return libc.pthread_rwlock_unlock(lock);
}
