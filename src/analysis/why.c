#include "analysis/why.h"

#include "analysis/coverage.h"
#include "analysis/enablement.h"
#include "analysis/tracepoint_ids.h"
#include "analysis/twins.h"
#include "base/escape.h"
#include "base/units.h"

struct subject {
    const struct process *process;
    struct coverage coverage;
    struct slice selection;
    bool is_answered;
};

static const struct {
    enum doubt doubt;
    const char *sentence;
} causes[] = {
    {DOUBT_SWITCHED, "perhaps off at the time: it was on for only part of the run."},
    {DOUBT_OFF_AT_STARTUP, "perhaps off at the time: without an -Xtrace option, level 2 is on only "
                           "once the JVM has started."},
    {DOUBT_SUSPENDED, "perhaps suspended: it is on, but tracing was suspended at times."},
    {DOUBT_LOST, "perhaps dropped: it is on, but events were lost; 'format' shows where."},
    {DOUBT_OVERWRITTEN, "perhaps overwritten: it is on, but older history is gone; keep it with "
                        "exception= or output=."},
    {DOUBT_ENDED_THREADS, "perhaps on a thread that had ended: a Snap keeps nothing of those."},
    {DOUBT_FILTERED,
     "perhaps left out: this file was exported with a filter or from a partial trace."},
    {DOUBT_DAMAGED, "perhaps destroyed: part of the file is damaged."},
    {DOUBT_ENDS_EARLY, "perhaps not yet written: the file stops before the process did; the rest "
                       "is in its recorder file or a later generation."},
};

static void put_causes(struct sink *out, const struct process *process, unsigned doubts)
{
    const char *separator = "";
    if (process->is_suspended) {
        sink_text(out, "suspended: it is on, but all tracing was suspended.");
        doubts &= ~(unsigned)DOUBT_SUSPENDED;
        separator = " ";
    }
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (doubts & causes[i].doubt) {
            sink_printf(out, "%s%s", separator, causes[i].sentence);
            separator = " ";
        }
    }
}

/* Bare system calls and libc's inner calls go round a probe, and so does a program's own malloc. */
static bool may_be_bypassed(const struct subject *subject, const char *component)
{
    if (strcmp(component, "probe_mem") == 0)
        return census_events_of(subject->coverage.census,
                                process_component(subject->process, component), MEM_BYPASSED) > 0;
    return strcmp(component, "probe_file") == 0 || strcmp(component, "probe_vmem") == 0;
}

static void put_absence(struct sink *out, const struct subject *subject,
                        const struct module *module, size_t id)
{
    const struct tdft_definition *definition = &module->definitions.items[id];
    const char *probe = probe_of(module->name);
    struct question question = {subject->process, module->name, id, .period = ALL_TIME};
    unsigned doubts = coverage_of(&subject->coverage, &question) & DOUBTS_OF_COUNT;
    if (doubts & DOUBT_OBSOLETE)
        sink_text(out, "compiled out: it is marked Obsolete.");
    else if (doubts & DOUBT_COMPILED_OUT)
        sink_printf(out, "compiled out: its Overhead is %u; build with -DUT_TRACE_OVERHEAD=%u.",
                    definition->overhead, definition->overhead);
    else if (doubts & DOUBT_NOT_PROBED || (probe && doubts & DOUBT_PROBABLY_OFF))
        sink_printf(out, "%soff: that probe was not asked for; record it with --probe %s",
                    doubts & DOUBT_NOT_PROBED ? "" : "probably ", probe);
    else if (doubts & DOUBTS_NEVER_ON)
        sink_printf(out, "%soff: it is level %u; record it with maximal=%s.%zu",
                    doubts & DOUBT_OFF ? "" : "probably ", definition->level, module->name, id);
    else if (doubts)
        put_causes(out, subject->process, doubts);
    else if (may_be_bypassed(subject, module->name))
        sink_text(out, "not seen: it is on, but the probe sees only calls that go through it; bare "
                       "system calls, libc's inner calls and a program's own malloc do not.");
    else if (definition->type == TYPE_ASSERT)
        sink_text(out, "never failed: an assertion is recorded only when it fails.");
    else
        sink_text(out, "never reached: it is on, and the history is complete.");
}

static void put_answer(struct sink *out, const struct subject *subject, const struct module *module,
                       size_t id)
{
    uint64_t events = census_events_of(subject->coverage.census,
                                       process_component(subject->process, module->name), id);
    struct sink line = sink_growing();
    sink_printf(&line, "%s.%zu %s: ", module->name, id,
                slice_of(module->definitions.items[id].name).data);
    if (events > 0) {
        sink_text(&line, "present: ");
        put_grouped(&line, events);
        sink_text(&line, events == 1 ? " event." : " events.");
    } else {
        put_absence(&line, subject, module, id);
    }
    escape_for_terminal(out, sink_slice(&line));
    sink_char(out, '\n');
    sink_free(&line);
}

static void answer_for(struct sink *out, struct subject *subject, const struct module *module)
{
    struct module_view view = module_view_of(module);
    for (size_t id = 0; id < view.count; id++) {
        if (selection_includes(subject->selection, &view, id)) {
            put_answer(out, subject, module, id);
            subject->is_answered = true;
        }
    }
}

static void count_each_event_once(struct census *census, struct trace *trace,
                                  const struct process *process)
{
    struct twins twins = {0};
    struct cursor *cursor = cursor_open(trace, &(struct filter){.process = process});
    for (const struct event *event; (event = cursor_next(cursor));) {
        bool is_copy =
            event->tracepoint && process->has_reserved_events && is_second_copy(&twins, event);
        (is_copy ? census_feed_copy : census_feed)(census, event);
    }
    cursor_close(cursor);
    free(twins.by_tracepoint.items);
}

bool put_why(struct sink *out, struct trace *trace, const struct process *process,
             const char *selection)
{
    struct census census = {0};
    count_each_event_once(&census, trace, process);
    struct subject subject = {process, {&trace->model, &census, NULL}, slice_of(selection), false};
    const module_list *catalog = &trace->model.catalog;
    for (size_t i = 0; i < process->components.count; i++) {
        if (process->components.items[i]->module)
            answer_for(out, &subject, process->components.items[i]->module);
    }
    for (size_t i = 0; i < catalog->count; i++) {
        const struct module *module = catalog->items[i];
        if (!process_component(process, module->name) &&
            find_module(process, module->name) == module)
            answer_for(out, &subject, module);
    }
    census_free(&census);
    return subject.is_answered;
}
