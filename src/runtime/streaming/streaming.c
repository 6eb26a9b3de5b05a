#include "runtime/streaming/streaming.h"

#include "base/invariant.h"
#include "base/thread_end.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/futex.h"
#include "runtime/basics/guard.h"
#include "runtime/basics/masking.h"
#include "runtime/basics/warn.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/own_descriptors.h"
#include "runtime/streaming/thread_count.h"

#include <pthread.h>
#include <sys/prctl.h>

/* With the time that a flush takes, a stream must trail by no more than 200 ms. */
#define FLUSH_INTERVAL_NS (150 * NS_PER_MS)

enum thread_state_value {
    THREAD_ABSENT,
    THREAD_STARTING,
    THREAD_RUNNING,
    THREAD_STOPPING,
    THREAD_STOPPED
};

/* The drain thread. */
static struct {
    uint32_t state; /* read for each event that is dropped */
    pthread_t thread;
    pthread_key_t starter_key;
    NEW_CACHE_LINE uint32_t is_called; /* set by a writer, cleared by the thread */
    uint32_t flushes_asked;            /* the thread catches `flushes_done` up with this */
    uint32_t flushes_done;
    int flush_error;
    enum ending final_ending;
} drainer;

static void call_thread(void)
{
    /* Pairs with the exchange in drain_thread, whose next round sees what the caller has done. */
    if (!EXCHANGE(drainer.is_called, 1))
        futex_wake(&drainer.is_called, 1);
}

static void set_state(enum thread_state_value value)
{
    /* Pairs with the acquires in wait_while_state_is and has_thread. */
    STORE_RELEASE(drainer.state, value);
    futex_wake(&drainer.state, ALL_WAITERS);
    drain_wake_all();
}

static void wait_while_state_is(enum thread_state_value value)
{
    while (LOAD_ACQUIRE(drainer.state) == value)
        futex_wait(&drainer.state, value);
}

static bool has_thread(void)
{
    /* Once it has stopped, writers drain for themselves. */
    uint32_t seen = LOAD_ACQUIRE(drainer.state);
    return seen != THREAD_ABSENT && seen != THREAD_STOPPED;
}

static void *drain_thread(void *unused)
{
    (void)unused;
    this_thread.inside = 1;
    prctl(PR_SET_NAME, "tdftrace-drain");
    this_thread.has_own_descriptors = take_own_descriptors();
    drain_open_descriptors();
    set_state(THREAD_RUNNING);

    for (int64_t flushed_ns = clock_ns(CLOCK_MONOTONIC);
         LOAD_ACQUIRE(drainer.state) != THREAD_STOPPING;) {
        int64_t left_ns = flushed_ns + FLUSH_INTERVAL_NS - clock_ns(CLOCK_MONOTONIC);
        if (left_ns > 0)
            futex_wait_for(&drainer.is_called, 0, left_ns);
        (void)EXCHANGE(drainer.is_called, 0);
        /* Pairs with the increment in have_thread_flush: the caller's records are visible. */
        uint32_t asked = LOAD_ACQUIRE(drainer.flushes_asked);
        int64_t now = clock_ns(CLOCK_MONOTONIC);
        bool is_flush_due =
            asked != LOAD_RELAXED(drainer.flushes_done) || now - flushed_ns >= FLUSH_INTERVAL_NS;
        STORE_RELAXED(drainer.flush_error,
                      drain_now(is_flush_due ? DRAIN_ALL : DRAIN_CLOSED, ENDING_UNKNOWN));
        if (is_flush_due) {
            flushed_ns = now;
            /* Pairs with the acquire in have_thread_flush. */
            STORE_RELEASE(drainer.flushes_done, asked);
        }
        /* While rounds follow each other, most of a crowd would wake only to find no room. */
        if (is_flush_due || !LOAD_RELAXED(drainer.is_called))
            drain_wake_all();
    }
    drain_now(DRAIN_ALL, LOAD_RELAXED(drainer.final_ending));
    thread_count_rejoin();
    set_state(THREAD_STOPPED);
    return NULL;
}

/* True for the one caller that stopped it. */
static bool stop_thread(enum ending ending)
{
    wait_while_state_is(THREAD_STARTING);
    uint32_t running = THREAD_RUNNING;
    STORE_RELAXED(drainer.final_ending, ending);
    bool is_ours = COMPARE_EXCHANGE(drainer.state, running, THREAD_STOPPING);
    call_thread();
    wait_while_state_is(THREAD_STOPPING);
    return is_ours;
}

/* For a thread that glibc counts: without it, the process ends with the last of its own. */
AT_THREAD_END static void on_starter_exit(void *unused)
{
    (void)unused;
    struct guard guard;
    guard_begin(&guard);
    if (stop_thread(ENDING_UNKNOWN))
        pthread_join(drainer.thread, NULL);
    guard_end(&guard);
}

static bool create_thread(void)
{
    /* The thread inherits the mask, and so takes none of the program's signals. */
    sigset_t earlier;
    block_all_signals(&earlier);
    bool exists = pthread_create(&drainer.thread, NULL, drain_thread, NULL) == 0;
    unblock_signals_since(&earlier);
    return exists;
}

static bool end_with_starter(void)
{
    return pthread_key_create(&drainer.starter_key, on_starter_exit) == 0 &&
           pthread_setspecific(drainer.starter_key, &drainer.thread) == 0;
}

void streaming_start_thread(void)
{
    INVARIANT(in_guard());
    uint32_t absent = THREAD_ABSENT;
    if (!drain_is_on(POOL_RESERVED) || drain_scribe() ||
        !COMPARE_EXCHANGE(drainer.state, absent, THREAD_STARTING))
        return;
    if (!create_thread())
        set_state(THREAD_STOPPED);
    else if (!thread_count_leave_out() && !end_with_starter())
        on_starter_exit(NULL);
    /* Until it has its own table, it would share whatever the program does to descriptors. */
    wait_while_state_is(THREAD_STARTING);
}

void streaming_after_fork(void)
{
    drainer.state = THREAD_STOPPED;
    drain_after_fork();
}

bool streaming_is_behind(enum pool_kind pool)
{
    struct scribe_link *scribe = drain_scribe();
    if (scribe)
        drain_follow_scribe();
    uint32_t backlog = drain_backlog(pool);
    uint32_t units = pool_size(pool);
    warn_deliver_deferred();
    if (backlog <= units / 16)
        return false;
    if (scribe)
        link_call_scribe(scribe);
    else if (!has_thread())
        return true;
    /* Reading first keeps the word's cache line quiet while a program drops events. */
    else if (!LOAD_RELAXED(drainer.is_called))
        call_thread();
    return backlog > units / 2;
}

bool streaming_drops(void)
{
    return SETTING(drop_when_full) && (has_thread() || drain_scribe());
}

/* Returns 0 or an errno. */
static int have_scribe_flush(void)
{
    link_await_round(drain_scribe());
    drain_follow_scribe();
    return LOAD_RELAXED(drain_scribe()->error);
}

void streaming_wait(void)
{
    if (drain_scribe()) {
        have_scribe_flush();
        return;
    }
    uint32_t progress = drain_progress();
    if (has_thread()) {
        call_thread();
        drain_wait_for_progress(progress);
        return;
    }
    guard_try_stack(STACK_FOR_FILES);
    struct guard guard;
    guard_begin(&guard);
    drain_now(DRAIN_CLOSED, ENDING_UNKNOWN);
    guard_end(&guard);
}

static void have_thread_flush(void)
{
    uint32_t ticket = FETCH_ADD(drainer.flushes_asked, 1) + 1;
    call_thread();
    for (;;) {
        uint32_t progress = drain_progress();
        if (!has_thread() || (int32_t)(LOAD_ACQUIRE(drainer.flushes_done) - ticket) >= 0)
            return;
        drain_wait_for_progress(progress);
    }
}

int streaming_flush(enum ending ending)
{
    /* It reads the ending in the ring. */
    if (drain_scribe())
        return have_scribe_flush();
    guard_try_stack(drain_is_on(POOL_RESERVED) ? STACK_FOR_FILES : STACK_FOR_CHUNKS);
    struct guard guard;
    guard_begin(&guard);
    if (ending != ENDING_UNKNOWN && stop_thread(ending) && ending == ENDING_CLEAN)
        pthread_join(drainer.thread, NULL);
    have_thread_flush();
    int error = has_thread() ? LOAD_RELAXED(drainer.flush_error) : drain_now(DRAIN_ALL, ending);
    warn_deliver_deferred();
    guard_end(&guard);
    return error;
}
