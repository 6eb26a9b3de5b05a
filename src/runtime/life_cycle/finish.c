/* The end of the recording, at a normal exit. */
#include "base/calendar.h"
#include "base/task.h"
#include "runtime/configure/unused_rules.h"
#include "runtime/destinations/counters.h"
#include "runtime/life_cycle/family.h"
#include "runtime/life_cycle/fork.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"

#include <unistd.h>

static void end_own_stream(void)
{
    if (drain_is_on(POOL_RESERVED))
        FETCH_OR(recorder_header()->detour, DETOUR_EXITING);
    /* If the stream is not whole, the ring is all that holds the last events. */
    if (streaming_flush(ENDING_CLEAN) == 0)
        backing_remove_unless_kept(&recorder.backing, &recorder.startup);
}

/* The ring stays mapped, so that later destructors and other threads can go on tracing. */
__attribute__((destructor(101))) static void finish(void)
{
    if (recorder_is_stopped()) {
        if (LOAD_ACQUIRE(life.stage) == STAGE_RUNNING && !was_forked_unseen())
            STORE_RELAXED(recorder_header()->segment.ending, ENDING_CLEAN);
        return;
    }
    struct guard guard;
    recorder_lock(&guard);
    /* A vfork child that calls exit must not end its parent's recording. */
    bool is_ours = recorder.identity.pid == (uint32_t)calling_process();
    if (is_ours && life.stage == STAGE_RUNNING) {
        struct segment_header *segment = &recorder_header()->segment;
        STORE_RELAXED(segment->end_ns, clock_ns(CLOCK_REALTIME));
        bool is_clean = LOAD_RELAXED(segment->ending) != ENDING_EXIT_AFTER_FAULT;
        if (is_clean)
            STORE_RELAXED(segment->ending, ENDING_CLEAN);
        if (is_clean && !drain_scribe() && !recorder.startup.is_output_deferred)
            end_own_stream();
        counters_write();
        warn_about_unused_rules();
    }
    if (is_ours)
        family_leave();
    recorder_unlock(&guard);
}
