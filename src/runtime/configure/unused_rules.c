#include "runtime/configure/unused_rules.h"

#include "base/invariant.h"
#include "runtime/basics/warn.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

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
    INVARIANT(holds_recorder_lock());
    if (recorder.identity.parent_pid)
        return;
    control_lock(recorder.control);
    control_read(recorder.control, &recorder.draft);
    control_unlock(recorder.control);
    rules_walk(configuration_rules(&recorder.draft), warn_if_unused, NULL);
}
