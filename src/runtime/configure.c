#include "runtime/configure.h"

#include "options/describe.h"
#include "runtime/metadata.h"
#include "runtime/modules.h"
#include "runtime/recorder.h"
#include "runtime/warn.h"

#include <errno.h>
#include <stdlib.h>
#include <tdftrace/tdftrace.h>

/* Both are too large for a signal stack, and are used only under the recorder's lock. */
static struct change change;
static char listing[4 * RULES_SIZE];

static void show_notice(const char *message)
{
    warn(message, NULL);
}

static void show_requested_listings(void)
{
    struct sink out = sink_over(listing, sizeof listing);
    put_requested_listings(&out, &change);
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
    struct file_option *output = &recorder.startup.output;
    output->size = output->generations = 0;
    struct sink pattern = sink_over(output->pattern, sizeof output->pattern);
    for (size_t i = 0; i < path.size; i++)
        sink_repeat(&pattern, path.data[i], path.data[i] == '%' ? 2 : 1);
    sink_string(&pattern);
}

bool configure_from_environment(void)
{
    /* secure_getenv hides the variable from set-uid programs. */
    struct slice options = slice_of(secure_getenv("TDFTRACE"));
    configuration_init(&recorder.draft);
    recorder.startup.text_limit = DEFAULT_TEXT_LIMIT;
    change.configuration = &recorder.draft;
    change.startup = &recorder.startup;
    change.notice = show_notice;
    if (!change_apply(&change, options)) {
        struct sink message = sink_over(listing, sizeof listing);
        put_complaint(&message, options, &change.complaint);
        warn("ignoring a bad option in TDFTRACE: ", sink_string(&message), NULL);
    }
    show_requested_listings();
    join_run();
    return change.suspension == SUSPENSION_SET;
}

static bool apply_at_run_time(struct slice options)
{
    control_read(recorder.control, &recorder.draft);
    uint32_t earlier_triggers = recorder.draft.settings.trigger_count;
    change.startup = NULL;
    bool good = change_apply(&change, options);
    for (size_t i = 0; good && loaded_module(i); i++) {
        struct module_view view = view_of(loaded_module(i));
        good = change_fits(&change, options, &view);
    }
    if (!good)
        return false;
    control_commit(&recorder.backing.ring, recorder.control, &change, earlier_triggers);
    modules_select(slice_of(change.added_rules));
    show_requested_listings();
    return true;
}

int tdft_configure(const char *options, char *error, size_t error_size)
{
    struct guard guard;
    bool is_ready = recorder_ready();
    recorder_lock(&guard);
    struct sink message = sink_over(listing, sizeof listing);
    bool good = false;
    if (is_ready) {
        control_lock(recorder.control);
        good = apply_at_run_time(slice_of(options));
        control_unlock(recorder.control);
    }
    if (!is_ready)
        sink_text(&message, "recording is off");
    else if (!good)
        put_complaint(&message, slice_of(options), &change.complaint);
    if (error && error_size > 0)
        slice_copy(error, error_size, sink_slice(&message));
    recorder_unlock(&guard);
    if (!good)
        errno = is_ready ? EINVAL : ENODEV;
    return good ? 0 : -1;
}

static bool is_defined(const struct selector *selector)
{
    for (size_t i = 0; registration_at(i); i++) {
        if (slice_is(selector->name, registration_at(i)->name))
            return true;
    }
    for (size_t i = 0; metadata_records(i).data; i++) {
        struct slice records = metadata_records(i);
        for (struct record record; record_next(&records, &record);) {
            struct slice strings = slice_skip(record.payload, sizeof(struct tracepoint_record));
            if (record.header.id == RECORD_TRACEPOINT &&
                slice_equals(slice_take_until(&strings, '\0'), selector->name))
                return true;
        }
    }
    return false;
}

static void warn_if_unused(const struct selector *selector, void *context)
{
    (void)context;
    struct complaint complaint = {0};
    if (slice_is(selector->name, "all") || selector->warning || is_defined(selector))
        return;
    complain(&complaint, selector->text,
             "'{}' in the options never matched: no such component or tracepoint was loaded");
    warn(complaint.message, NULL);
}

void warn_about_unused_rules(void)
{
    if (recorder.identity.parent_pid)
        return;
    control_lock(recorder.control);
    control_read(recorder.control, &recorder.draft);
    control_unlock(recorder.control);
    rules_walk(configuration_rules(&recorder.draft), warn_if_unused, NULL);
}
