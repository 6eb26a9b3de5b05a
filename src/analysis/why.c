#include "analysis/why.h"

#include "analysis/census.h"
#include "analysis/enablement.h"
#include "base/calendar.h"
#include "base/escape.h"
#include "base/units.h"
#include "defs/catalog.h"

struct inquiry {
    const struct process *process;
    struct census census;
    struct slice selection;
    bool is_answered;
};

static uint64_t events_of(const struct inquiry *inquiry, const struct module *module, size_t id)
{
    uint64_t events = 0;
    for (size_t i = 0; i < inquiry->census.tracepoints.count; i++) {
        const struct tracepoint_tally *counted = &inquiry->census.tracepoints.items[i];
        if (counted->tracepoint && counted->tracepoint->component->module == module &&
            counted->tracepoint->id == id)
            events += counted->tally.events;
    }
    return events;
}

static void put_causes(struct sink *out, const struct inquiry *inquiry)
{
    const struct process *process = inquiry->process;
    const struct census *census = &inquiry->census;
    size_t start = sink_size(out);
    if (process->is_suspended)
        sink_text(out, "suspended: it is on, but all tracing was suspended. ");
    else if (slice_contains(slice_of(process->options), "suspend") ||
             slice_contains(slice_of(process->options), "resumecount"))
        sink_text(out, "perhaps suspended: it is on, but the options suspend tracing at times. ");
    if (census->lost_events > 0 || census->gaps > 0)
        sink_text(out, "perhaps dropped: it is on, but events were lost; 'format' shows where. ");
    if (process->has_overwritten_events)
        sink_text(out, "perhaps overwritten: it is on, but older history is gone; keep it with "
                       "exception= or output=. ");
    if (sink_size(out) == start)
        sink_text(out, "never reached: it is on, and the history is complete. ");
    out->at--;
}

static void put_answer(struct sink *out, const struct inquiry *inquiry,
                       const struct component *component, const struct module *module, size_t id)
{
    const struct tdft_definition *definition = &module->definitions.items[id];
    uint64_t events = events_of(inquiry, module, id);
    enum enablement enablement = enablement_of(inquiry->process, component, module, id);
    struct sink line = sink_growing();
    sink_printf(&line, "%s.%zu %s: ", module->name, id, slice_of(definition->name).data);
    if (events > 0) {
        sink_text(&line, "present: ");
        put_grouped(&line, events);
        sink_text(&line, events == 1 ? " event." : " events.");
    } else if (enablement == OBSOLETE) {
        sink_text(&line, "compiled out: it is marked Obsolete.");
    } else if (enablement == COMPILED_OUT) {
        sink_printf(&line, "compiled out: its Overhead is %u; build with -DUT_TRACE_OVERHEAD=%u.",
                    definition->overhead, definition->overhead);
    } else if (enablement == DISABLED || enablement == ENABLEMENT_UNKNOWN) {
        sink_printf(&line, "%soff: it is level %u; record it with maximal=%s.%zu",
                    enablement == DISABLED ? "" : "probably ", definition->level, module->name, id);
    } else if (definition->type == TYPE_ASSERT) {
        sink_text(&line, "never failed: an assertion is recorded only when it fails.");
    } else {
        put_causes(&line, inquiry);
    }
    escape_for_terminal(out, sink_slice(&line));
    sink_char(out, '\n');
    sink_free(&line);
}

static void answer_for(struct sink *out, struct inquiry *inquiry, const struct component *component,
                       const struct module *module)
{
    struct module_view view = {module->name, module->definitions.items, module->definitions.count,
                               false};
    for (size_t id = 0; id < view.count; id++) {
        if (selection_includes(inquiry->selection, &view, id)) {
            put_answer(out, inquiry, component, module, id);
            inquiry->is_answered = true;
        }
    }
}

bool put_why(struct sink *out, struct trace *trace, const struct process *process,
             const char *selection)
{
    struct inquiry inquiry = {.process = process, .selection = slice_of(selection)};
    census_take(&inquiry.census, trace, &(struct filter){.process = process});
    for (size_t i = 0; !process->trc && i < process->components.count; i++) {
        const struct component *component = process->components.items[i];
        if (component->module)
            answer_for(out, &inquiry, component, component->module);
    }
    /* A .trc file does not list its modules. */
    for (size_t i = 0; process->trc && i < trace->catalog.count; i++) {
        if (catalog_find(&trace->catalog, trace->catalog.items[i]->name) == trace->catalog.items[i])
            answer_for(out, &inquiry, NULL, trace->catalog.items[i]);
    }
    census_free(&inquiry.census);
    return inquiry.is_answered;
}
