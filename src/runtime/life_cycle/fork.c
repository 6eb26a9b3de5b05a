#include "runtime/life_cycle/fork.h"

#include "base/invariant.h"
#include "base/newer_linux.h"
#include "base/pages.h"
#include "base/task.h"
#include "runtime/basics/clock.h"
#include "runtime/basics/guard.h"
#include "runtime/basics/lock.h"
#include "runtime/destinations/counters.h"
#include "runtime/destinations/subscribers.h"
#include "runtime/files/kept_locks.h"
#include "runtime/life_cycle/family.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

void set_fork_marker(void)
{
    uint32_t *marker = pages_allocate(sizeof *marker);
    if (marker) {
        *marker = MARKER_SET;
        madvise(marker, sizeof *marker, MADV_WIPEONFORK);
        /* Pairs with the first acquire in was_forked_unseen. */
        STORE_RELEASE(life.fork_marker, marker);
    }
}

void take_new_identity(void)
{
    struct segment_header *identity = &recorder.identity;
    identity->parent_pid = identity->pid;
    identity->pid = (uint32_t)calling_process();
    identity->start_ns = identity->end_ns = clock_ns(CLOCK_REALTIME);
    identity->recording = (uint64_t)identity->start_ns ^ (uint64_t)identity->pid << 40;
}

static void forget_parent(void)
{
    STORE_RELAXED(recorder.lock, LOCK_FREE);
    drop_inherited_locks();
    clock_after_fork();
    streaming_after_fork();
    counters_after_fork();
    subscribers_after_fork();
    this_thread.loss_entry = 0;
    this_thread.reserved = (struct reserved_writer){0};
    take_new_identity();
    if (life.stage == STAGE_RUNNING) {
        control_read(recorder.control, &recorder.draft);
        life.starts_suspended = LOAD_RELAXED(recorder_header()->detour) & DETOUR_SUSPENDED;
    }
    STORE_RELAXED(methods_epoch, &recorder.draft.settings.methods_epoch);
    family_enter_child(life.stage == STAGE_RUNNING || life.stage == STAGE_FORKED);
    /* Also when another thread was half-way through starting. */
    if (recorder.backing.ring.header) {
        modules_disown();
        backing_disown(&recorder.backing);
        recorder.backing.ring.header = NULL;
    }
    recorder.control = NULL;
    if (life.stage == STAGE_RUNNING)
        STORE_RELAXED(life.stage, STAGE_FORKED);
    /* Pairs with the second acquire in was_forked_unseen, for the child's other threads. */
    if (life.fork_marker)
        STORE_RELEASE(*life.fork_marker, MARKER_SET);
}

void notice_fork(void)
{
    INVARIANT(in_guard());
    while (was_forked_unseen()) {
        uint32_t wiped = MARKER_WIPED;
        if (COMPARE_EXCHANGE(*life.fork_marker, wiped, MARKER_RESETTING)) {
            forget_parent();
            futex_wake(life.fork_marker, ALL_WAITERS);
        } else {
            futex_wait(life.fork_marker, MARKER_RESETTING);
        }
    }
}

static void in_forked_child(void)
{
    if (recorder_is_stopped())
        return;
    int error = errno;
    struct guard guard;
    guard_begin(&guard);
    guard.lane = NULL;
    forget_parent();
    guard_end(&guard);
    errno = error;
}

static void in_forking_parent(void)
{
    if (recorder_is_stopped())
        return;
    int error = errno;
    struct guard guard;
    guard_begin(&guard);
    family_note_fork();
    guard_end(&guard);
    errno = error;
}

/*
 * In a guard, since musl allocates for it, and the probes would take that for the program's block.
 */
void call_after_forks(void (*in_parent)(void), void (*in_child)(void))
{
    struct guard guard;
    guard_begin(&guard);
    pthread_atfork(NULL, in_parent, in_child);
    guard_end(&guard);
}

/* Not in start_process, which may run inside malloc, where this call is not safe. */
__attribute__((constructor(101))) static void watch_for_forks(void)
{
    call_after_forks(in_forking_parent, in_forked_child);
}
