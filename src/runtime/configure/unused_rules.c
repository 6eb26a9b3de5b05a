#include "runtime/configure/unused_rules.h"

#include "base/invariant.h"
#include "options/unmatched.h"
#include "runtime/basics/warn.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

static struct tdft_definition stored_definition(struct slice payload)
{
    struct tracepoint_record fixed;
    memcpy(&fixed, payload.data, sizeof fixed);
    struct slice strings = slice_skip(payload, sizeof fixed);
    struct tdft_definition definition = {.level = fixed.level, .type = fixed.type};
    definition.name = slice_take_until(&strings, '\0').data;
    definition.groups = slice_take_until(&strings, '\0').data;
    definition.format = fixed.flags & TRACEPOINT_NO_TEMPLATE ? NULL : strings.data;
    return definition;
}

static bool is_whole_definition(const struct record *record)
{
    struct slice strings = slice_skip(record->payload, sizeof(struct tracepoint_record));
    size_t ends = 0;
    for (size_t i = 0; record->header.id == RECORD_TRACEPOINT && i < strings.size; i++)
        ends += strings.data[i] == '\0';
    return ends >= 3;
}

/* Of a module that was unloaded, the recorder has all that is left. */
static bool is_met_by_stored(const struct demand *demand)
{
    for (size_t i = 0; metadata_records(i).data; i++) {
        struct slice records = metadata_records(i);
        for (struct record record; record_next(&records, &record);) {
            if (!is_whole_definition(&record))
                continue;
            struct tdft_definition definition = stored_definition(record.payload);
            if (demand_is_met_by(demand, &(struct module_view){"", &definition, 1, false}))
                return true;
        }
    }
    return false;
}

static bool is_met(const struct demand *demand)
{
    /* What a component lacks was said when it was loaded. */
    for (size_t i = 0; registration_at(i); i++) {
        if (slice_is(demand->selector.name, registration_at(i)->name))
            return true;
    }
    for (size_t i = 0; loaded_module(i); i++) {
        struct module_view view = view_of(loaded_module(i));
        if (demand_is_met_by(demand, &view))
            return true;
    }
    return is_met_by_stored(demand);
}

static bool warn_if_unmet(const struct demand *demand, void *context)
{
    (void)context;
    const struct selector *selector = &demand->selector;
    bool has_no_name = slice_is(selector->name, "all") && selector->kind != SELECT_GROUPS;
    if ((has_no_name && !demand->condition) || selector->warning || is_met(demand))
        return true;
    struct complaint complaint = {0};
    complain_with(&complaint, demand->text,
                  "{?}'{}' in the options never matched: no such tracepoint was loaded",
                  slice_of(demand_subject(demand)));
    warn(complaint.message, NULL);
    return false;
}

void warn_about_unused_rules(void)
{
    INVARIANT(holds_recorder_lock());
    if (recorder.identity.parent_pid)
        return;
    control_lock(recorder.control);
    control_read(recorder.control, &recorder.draft);
    control_unlock(recorder.control);
    check_rule_demands(configuration_rules(&recorder.draft), warn_if_unmet, NULL);
}
