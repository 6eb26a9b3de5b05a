#include "runtime/configure/configure.h"

#include "base/calendar.h"
#include "base/invariant.h"
#include "options/describe.h"
#include "runtime/basics/warn.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/recorder.h"

#include <stdlib.h>

/* Too large for a signal stack, and used only under the recorder's lock. */
static struct {
    struct change change;
    char listing[4 * RULES_SIZE];
} scratch;

static const char *agents_options;

void configure_preset(const char *options)
{
    agents_options = options;
}

static void show_notice(const char *message)
{
    warn(message, NULL);
}

static void show_requested_listings(void)
{
    struct sink out = sink_over(scratch.listing, sizeof scratch.listing);
    put_requested_listings(&out, &scratch.change);
    if (sink_size(&out) > 0)
        write_stderr(sink_slice(&out));
}

/*
 * `tdftrace run` sets "token" or "token:output", so that the name need not suit the option
 * language.
 */
static void join_run(void)
{
    struct slice path = slice_of(secure_getenv("TDFTRACE_RUN"));
    slice_to_decimal(slice_take_until(&path, ':'), &recorder.identity.run_token);
    if (path.size == 0)
        return;
    recorder.startup.is_output_deferred = secure_getenv("TDFTRACE_RUN_DEFERRED");
    uint64_t ring_size;
    if (recorder.startup.ring.size == 0 &&
        slice_to_decimal(slice_of(secure_getenv("TDFTRACE_RUN_RING")), &ring_size))
        recorder.startup.ring.size = backing_affordable_size(ring_size);
    struct file_option *output = &recorder.startup.output;
    output->size = output->generations = 0;
    struct sink pattern = sink_over(output->pattern, sizeof output->pattern);
    for (size_t i = 0; i < path.size; i++)
        sink_repeat(&pattern, path.data[i], path.data[i] == '%' ? 2 : 1);
    sink_string(&pattern);
}

bool configure_from_environment(void)
{
    INVARIANT(holds_recorder_lock());
    /* secure_getenv hides the variable from set-uid programs. */
    struct slice options = slice_of(agents_options ? agents_options : secure_getenv("TDFTRACE"));
    configuration_init(&recorder.draft);
    recorder.startup.text_limit = DEFAULT_TEXT_LIMIT;
    scratch.change.configuration = &recorder.draft;
    scratch.change.startup = &recorder.startup;
    scratch.change.notice = show_notice;
    if (!change_apply(&scratch.change, options)) {
        struct sink message = sink_over(scratch.listing, sizeof scratch.listing);
        put_complaint(&message, options, &scratch.change.complaint);
        warn("ignoring a bad option",
             agents_options ? ": " : " in TDFTRACE: ", sink_string(&message), NULL);
    }
    show_requested_listings();
    join_run();
    return scratch.change.suspension == SUSPENSION_SET;
}

static bool apply_at_run_time(struct slice options)
{
    control_read(recorder.control, &recorder.draft);
    uint32_t earlier_triggers = recorder.draft.settings.trigger_count;
    scratch.change.startup = NULL;
    bool good = change_apply(&scratch.change, options);
    for (size_t i = 0; good && loaded_module(i); i++) {
        struct module_view view = view_of(loaded_module(i));
        good = change_fits(&scratch.change, options, &view);
    }
    if (!good)
        return false;
    control_commit(&recorder.backing.ring, recorder.control, &scratch.change, earlier_triggers,
                   clock_ns(CLOCK_MONOTONIC));
    modules_select(slice_of(scratch.change.added_rules));
    show_requested_listings();
    return true;
}

bool configure_at_run_time(struct slice options, struct slice *complaint)
{
    INVARIANT(holds_recorder_lock());
    control_lock(recorder.control);
    bool good = apply_at_run_time(options);
    control_unlock(recorder.control);
    struct sink message = sink_over(scratch.listing, sizeof scratch.listing);
    if (!good)
        put_complaint(&message, options, &scratch.change.complaint);
    *complaint = sink_slice(&message);
    return good;
}
