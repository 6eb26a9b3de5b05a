#include "runtime/recorder.h"

#include "base/calendar.h"
#include "base/pages.h"
#include "runtime/clock.h"
#include "runtime/configure.h"
#include "runtime/counters.h"
#include "runtime/lock.h"
#include "runtime/metadata.h"
#include "runtime/modules.h"
#include "runtime/reserved.h"
#include "runtime/streaming.h"
#include "runtime/subscribers.h"
#include "runtime/tracks.h"
#include "runtime/warn.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/random.h>
#include <tdftrace/tdftrace.h>
#include <unistd.h>

enum state {
    UNSTARTED,
    FORKED,
    RUNNING,
    UNABLE
};
enum {
    MARKER_WIPED,
    MARKER_SET,
    MARKER_RESETTING
};

struct recorder recorder;

static enum state state;
static uint32_t lock;
static bool starts_suspended;
/* The kernel zeroes this in any child, even one made without the atfork handlers. */
static uint32_t *fork_marker;

static void forget_parent(void)
{
    STORE_RELAXED(lock, LOCK_FREE);
    clock_after_fork();
    streaming_after_fork();
    counters_after_fork();
    subscribers_after_fork();
    this_thread.loss_entry = 0;
    recorder.identity.parent_pid = recorder.identity.pid;
    recorder.identity.pid = (uint32_t)getpid();
    if (state == RUNNING) {
        control_read(recorder.control, &recorder.draft);
        starts_suspended = LOAD_RELAXED(recorder_header()->detour) & DETOUR_SUSPENDED;
    }
    /* Also when another thread was half-way through starting. */
    if (recorder.backing.ring.header) {
        modules_disown();
        backing_disown(&recorder.backing);
        recorder.backing.ring.header = NULL;
    }
    recorder.control = NULL;
    if (state == RUNNING)
        STORE_RELAXED(state, FORKED);
    /* Pairs with the acquire in notice_fork, for the child's other threads. */
    if (fork_marker)
        STORE_RELEASE(*fork_marker, MARKER_SET);
}

static void in_forked_child(void)
{
    int error = errno;
    struct guard guard;
    guard_begin(&guard);
    guard.lane = NULL;
    forget_parent();
    guard_end(&guard);
    errno = error;
}

static bool was_forked_unseen(void)
{
    uint32_t *marker = LOAD_ACQUIRE(fork_marker);
    return marker && LOAD_ACQUIRE(*marker) != MARKER_SET;
}

static void notice_fork(void)
{
    while (was_forked_unseen()) {
        uint32_t wiped = MARKER_WIPED;
        if (COMPARE_EXCHANGE(*fork_marker, wiped, MARKER_RESETTING)) {
            forget_parent();
            futex_wake(fork_marker, ALL_WAITERS);
        } else {
            futex_wait(fork_marker, MARKER_RESETTING);
        }
    }
}

void recorder_lock(struct guard *guard)
{
    guard_begin(guard);
    notice_fork();
    lock_take(&lock);
}

void recorder_unlock(const struct guard *guard)
{
    lock_release(&lock);
    guard_end(guard);
}

static void start_process(void)
{
    uint32_t *marker = pages_allocate(sizeof *marker);
    if (marker) {
        *marker = MARKER_SET;
        madvise(marker, sizeof *marker, MADV_WIPEONFORK);
        /* Pairs with the acquire in was_forked_unseen. */
        STORE_RELEASE(fork_marker, marker);
    }
    warn_init();
    clock_init();
    recorder.identity = (struct segment_header){
        .magic = SEGMENT_MAGIC,
        .version = FORMAT_VERSION,
        .kind = SEGMENT_RECORDER,
        .header_size = sizeof recorder.identity,
        .pointer_size = sizeof(void *),
        .clock_source = clock_uses_counter() ? CLOCK_SOURCE_COUNTER : CLOCK_SOURCE_MONOTONIC,
        .pid = (uint32_t)getpid(),
    };

    starts_suspended = configure_from_environment();
}

static bool start_recording(void)
{
    struct segment_header *identity = &recorder.identity;
    identity->start_ns = identity->end_ns = clock_ns(CLOCK_REALTIME);
    /* Early in a boot there is no randomness to be had, and the time and pid have to do. */
    identity->recording = (uint64_t)identity->start_ns ^ (uint64_t)identity->pid << 40;
    (void)!getrandom(&identity->recording, sizeof identity->recording, GRND_NONBLOCK);
    struct backing *backing = &recorder.backing;
    if (!backing_create(backing, &recorder.startup, identity))
        return false;
    if (!pools_init(&backing->ring, backing->needs_populating) ||
        !tracks_init(backing->ring.unit_count)) {
        warn("out of memory; recording is off", NULL);
        backing_remove_unless_kept(backing);
        return false;
    }
    recorder.control = control_create(&backing->ring, &recorder.draft);
    backing->ring.options = (struct slice){recorder.control->configuration.rules, RULES_SIZE};
    ring_set_suspended(&backing->ring, starts_suspended);
    metadata_reset();
    metadata_describe_process();
    modules_publish();
    reserved_init();
    if (!drain_init())
        warn("out of memory; going on without output files", NULL);
    return true;
}

static void start(void)
{
    if (state == UNSTARTED)
        start_process();
    /* Pairs with the acquire in recorder_ready. */
    if (state == UNSTARTED || state == FORKED)
        STORE_RELEASE(state, start_recording() ? RUNNING : UNABLE);
}

bool recorder_ready(void)
{
    enum state seen = LOAD_ACQUIRE(state);
    if (seen == UNABLE || (seen == RUNNING && !was_forked_unseen()))
        return seen == RUNNING;
    struct guard guard;
    recorder_lock(&guard);
    start();
    recorder_unlock(&guard);
    return LOAD_ACQUIRE(state) == RUNNING;
}

void recorder_add_module(struct tdft_module *module)
{
    struct guard guard;
    recorder_lock(&guard);
    start();
    modules_add(module);
    recorder_unlock(&guard);
}

void tdft_module_load(struct tdft_module *module)
{
    int error = errno;
    struct guard guard;
    guard_begin(&guard);
    recorder_add_module(module);
    streaming_start_thread();
    guard_end(&guard);
    errno = error;
}

int tdft_flush(void)
{
    int error = recorder_ready() ? streaming_flush(ENDING_UNKNOWN) : ENODEV;
    if (error)
        errno = error;
    return error ? -1 : 0;
}

void tdft_module_unload(struct tdft_module *module)
{
    int error = errno;
    struct guard guard;
    recorder_lock(&guard);
    modules_remove(module);
    recorder_unlock(&guard);
    errno = error;
}

/* Not in start_process, which may run inside malloc, where this call is not safe. */
__attribute__((constructor(101))) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, in_forked_child);
}

/* The ring stays mapped, so that later destructors and other threads can go on tracing. */
__attribute__((destructor(101))) static void finish(void)
{
    struct guard guard;
    recorder_lock(&guard);
    /* A vfork child that calls exit must not end its parent's recording. */
    if (state == RUNNING && recorder.identity.pid == (uint32_t)getpid()) {
        struct segment_header *segment = &recorder_header()->segment;
        STORE_RELAXED(segment->end_ns, clock_ns(CLOCK_REALTIME));
        STORE_RELAXED(segment->ending, ENDING_CLEAN);
        if (drain_is_on(POOL_RESERVED))
            FETCH_OR(recorder_header()->detour, DETOUR_EXITING);
        /* If the stream is not whole, the ring is all that holds the last events. */
        if (streaming_flush(ENDING_CLEAN) == 0)
            backing_remove_unless_kept(&recorder.backing);
        counters_write();
        warn_about_unused_rules();
    }
    recorder_unlock(&guard);
}
