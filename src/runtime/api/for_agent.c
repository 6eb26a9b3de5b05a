#include "runtime/api/for_agent.h"

#include "runtime/configure/configure.h"
#include "runtime/life_cycle/life.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"
#include "runtime/threads/notes.h"

#include <errno.h>

static enum agent_start start(const char *options)
{
    static bool has_agent;
    if (EXCHANGE(has_agent, true))
        return AGENT_IS_SECOND;
    struct guard guard;
    recorder_lock(&guard);
    bool is_first = life.stage == STAGE_UNSTARTED;
    configure_preset(options);
    recorder_unlock(&guard);
    bool is_ready = recorder_ready();
    recorder_lock(&guard);
    configure_preset(NULL);
    recorder_unlock(&guard);
    if (!is_ready)
        return AGENT_HAS_NO_RECORDER;
    return is_first ? AGENT_STARTED_RECORDER : AGENT_JOINED_RECORDER;
}

static void add_property(const char *key, const char *value)
{
    if (!recorder_ready())
        return;
    struct guard guard;
    recorder_lock(&guard);
    metadata_append(&(struct record_draft){.id = RECORD_PROPERTY, .strings = {key, value}});
    recorder_unlock(&guard);
}

/* A thread with no lane, or one that is in the middle of a record, notes it with its next chunk. */
static void set_alias(const struct thread_alias *alias)
{
    if (recorder_is_stopped())
        return;
    int error = errno;
    struct guard guard;
    guard_begin(&guard);
    this_thread.alias = alias;
    struct lane *lane = (struct lane *)guard.lane;
    if (lane && lane->track && !lane->fast.busy)
        lane_set_thread(lane, alias->id);
    guard_end(&guard);
    errno = error;
}

const struct agent_services *tdft_private_agent_services(void)
{
    static const struct agent_services services = {start, add_property, set_alias};
    return &services;
}
