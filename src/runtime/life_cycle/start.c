#include "runtime/life_cycle/start.h"

#include "base/calendar.h"
#include "base/invariant.h"
#include "base/random.h"
#include "runtime/basics/clock.h"
#include "runtime/basics/scanning.h"
#include "runtime/basics/warn.h"
#include "runtime/code/mappings.h"
#include "runtime/configure/configure.h"
#include "runtime/destinations/reserved.h"
#include "runtime/life_cycle/description.h"
#include "runtime/life_cycle/family.h"
#include "runtime/life_cycle/fork.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/lasting.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/tracks.h"

#include <unistd.h>

static void start_process(void)
{
    set_fork_marker();
    warn_init();
    clock_init();
    recorder.identity = (struct segment_header){
        .magic = SEGMENT_MAGIC,
        .version = FORMAT_VERSION,
        .kind = SEGMENT_RECORDER,
        .header_size = sizeof recorder.identity,
        .pointer_size = sizeof(void *),
        .clock_source = clock_uses_counter() ? CLOCK_SOURCE_COUNTER : CLOCK_SOURCE_MONOTONIC,
    };
    take_new_identity();
    life.starts_suspended = configure_from_environment();
    scanning_init(recorder.startup.text_limit);
    family_join();
}

static bool start_recording(void)
{
    struct segment_header *identity = &recorder.identity;
    identity->end_ns = clock_ns(CLOCK_REALTIME);
    /* Early in a boot there is no randomness to be had, and the time and pid have to do. */
    fill_at_random(&identity->recording, sizeof identity->recording);
    struct backing *backing = &recorder.backing;
    if (!backing_create(backing, &recorder.startup, identity))
        return false;
    if (!pools_init(&backing->ring, backing->needs_populating) ||
        !tracks_init(backing->ring.unit_count)) {
        warn("out of memory; recording is off", NULL);
        backing_remove_unless_kept(backing, &recorder.startup);
        return false;
    }
    recorder.control = control_create(&backing->ring, &recorder.draft);
    STORE_RELEASE(methods_epoch, &recorder.control->configuration.settings.methods_epoch);
    ring_set_suspended(&backing->ring, life.starts_suspended);
    metadata_reset();
    lasting_reset();
    describe_process();
    modules_publish();
    mappings_publish();
    reserved_init();
    family_start_stream();
    return true;
}

static void start(void)
{
    INVARIANT(holds_recorder_lock());
    if (life.stage == STAGE_UNSTARTED)
        start_process();
    /* Pairs with the acquire in recorder_ready. */
    if (life.stage == STAGE_UNSTARTED || life.stage == STAGE_FORKED)
        STORE_RELEASE(life.stage, start_recording() ? STAGE_RUNNING : STAGE_UNABLE);
}

bool recorder_ready(void)
{
    if (recorder_is_stopped())
        return false;
    enum stage seen = LOAD_ACQUIRE(life.stage);
    if (seen == STAGE_UNABLE || (seen == STAGE_RUNNING && !was_forked_unseen()))
        return seen == STAGE_RUNNING;
    guard_try_stack(STACK_FOR_FILES);
    struct guard guard;
    recorder_lock(&guard);
    start();
    recorder_unlock(&guard);
    return LOAD_ACQUIRE(life.stage) == STAGE_RUNNING;
}

void recorder_add_module(struct tdft_module *module)
{
    struct guard guard;
    recorder_lock(&guard);
    start();
    modules_add(module);
    recorder_unlock(&guard);
}

void recorder_start_helpers(void)
{
    struct guard guard;
    recorder_lock(&guard);
    family_start_collector();
    recorder_unlock(&guard);
    streaming_start_thread();
}
