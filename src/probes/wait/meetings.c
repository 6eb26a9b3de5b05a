/* Waits for other threads that involve no lock: semaphores, joins, barriers and pthread_once. */
#include "probes/wait/tables.h"
#include "probes/wait/waiting.h"

enum {
    ONCE_IN_PROGRESS = 1 /* in the pthread_once_t of both glibc and musl */
};

static bool is_taken_at_once(sem_t *semaphore, bool is_cancellation_point)
{
    if (is_cancellation_point)
        pthread_testcancel();
    int error = errno;
    bool is_taken = sem_trywait(semaphore) == 0;
    errno = error;
    return is_taken;
}

EXPORTED int sem_wait(sem_t *semaphore)
{
    if (wait_probe_is_on() && is_taken_at_once(semaphore, true))
        return 0;
    return WAITED(WAIT_SEMAPHORE, semaphore, 0, libc.sem_wait(semaphore));
}

EXPORTED int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    if (wait_probe_is_on() && is_valid_deadline(CLOCK_REALTIME, deadline) &&
        is_taken_at_once(semaphore, true))
        return 0;
    return WAITED(WAIT_SEMAPHORE, semaphore, WAIT_IS_LIMITED,
                  libc.sem_timedwait(semaphore, deadline));
}

EXPORTED int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    if (wait_probe_is_on() && is_valid_deadline(clock, deadline) &&
        is_taken_at_once(semaphore, false))
        return 0;
    return WAITED(WAIT_SEMAPHORE, semaphore, WAIT_IS_LIMITED,
                  libc.sem_clockwait(semaphore, clock, deadline));
}

EXPORTED int pthread_join(pthread_t thread, void **result)
{
    return WAITED(WAIT_JOIN, thread, 0, libc.pthread_join(thread, result));
}

EXPORTED int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *deadline)
{
    return WAITED(WAIT_JOIN, thread, deadline ? WAIT_IS_LIMITED : 0,
                  libc.pthread_timedjoin_np(thread, result, deadline));
}

EXPORTED int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                  const struct timespec *deadline)
{
    return WAITED(WAIT_JOIN, thread, deadline ? WAIT_IS_LIMITED : 0,
                  libc.pthread_clockjoin_np(thread, result, clock, deadline));
}

EXPORTED int thrd_join(thrd_t thread, int *result)
{
    return WAITED(WAIT_JOIN, thread, 0, libc.thrd_join(thread, result));
}

EXPORTED int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    return WAITED(WAIT_BARRIER, barrier, 0, libc.pthread_barrier_wait(barrier));
}

THREAD_LOCAL void (*awaited_routine)(void);

/* The thread that was running it gave up, so this one has stopped waiting. */
static void run_after_all(void)
{
    void (*routine)(void) = awaited_routine;
    abandon_wait();
    routine();
}

__attribute__((noinline)) static int wait_for_once(pthread_once_t *once, void (*routine)(void),
                                                   const void *caller)
{
    struct pending_wait pending = {.wait = {.kind = WAIT_ONCE, .object = (uintptr_t)once},
                                   .caller = caller};
    begin_wait(&pending);
    awaited_routine = routine;
    int error = libc.pthread_once(once, run_after_all);
    struct thread_table *table = current_table();
    if (!table || table->wait.kind == WAIT_ONCE)
        end_wait(&pending);
    return error;
}

EXPORTED int pthread_once(pthread_once_t *once, void (*routine)(void))
{
    if (wait_probe_is_on() && (LOAD_RELAXED(*once) & ONCE_IN_PROGRESS))
        return wait_for_once(once, routine, CALLER);
    return libc.pthread_once(once, routine);
}
