#include "reports/report.h"

#include "analysis/enablement.h"
#include "analysis/twins.h"
#include "defs/catalog.h"
#include "reader/read_ahead.h"

const struct report *const all_reports[REPORT_COUNT] = {
    &summary_report,  &spans_report, &gc_report,    &memory_report,
    &failures_report, &cache_report, &jvmti_report, &profile_report};

struct interest {
    bool is_known;
    uint8_t reports; /* a bit for each that wants the tracepoint */
    uint8_t misfits; /* likewise, where its definition is not what the report expects */
    const struct watch *watches[REPORT_COUNT];
};

/* Events that a report would have used, and could not. */
struct shortfall {
    uint64_t minimal;
    uint64_t misfits;
    const char *misfit_label;
};

struct pass {
    struct analysis *analysis;
    VECTOR(struct interest) interests; /* by tracepoint */
    struct shortfall shortfalls[REPORT_COUNT];
    struct twins twins;
    VECTOR(const struct report *) span_reports;
    VECTOR(void *) span_states;
};

const char *message_of(struct section *section, const struct event *event)
{
    char buffer[400 + SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    struct arguments arguments;
    event_decode(event, &arguments);
    put_message(&text, event, &arguments);
    return arena_copy(&section->arena, sink_slice(&text));
}

const char *thread_title(struct section *section, const struct thread_name *writer)
{
    char buffer[WRITER_NAME_LIMIT + 2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    sink_printf(&text, "%s%s%s", writer->thread->label, writer->text[0] ? " " : "", writer->text);
    return arena_copy(&section->arena, sink_slice(&text));
}

static void find_interest(const struct analysis *analysis, const struct tracepoint *tracepoint,
                          struct interest *interest)
{
    interest->is_known = true;
    for (size_t i = 0; i < analysis->count; i++) {
        const struct report *report = analysis->reports[i];
        const struct watch *watch =
            report->watches ? find_watch(report->watches, tracepoint) : NULL;
        interest->watches[i] = watch;
        if (watch || (report->wants_unwatched && report->wants_unwatched(tracepoint)))
            interest->reports |= (uint8_t)(1U << i);
        if (watch && !watch_fits(watch, tracepoint))
            interest->misfits |= (uint8_t)(1U << i);
    }
}

static void feed_watched(struct pass *pass, size_t index, const struct interest *interest,
                         const struct event *event, bool is_copy)
{
    const struct report *report = pass->analysis->reports[index];
    const struct watch *watch = interest->watches[index];
    struct shortfall *shortfall = &pass->shortfalls[index];
    struct arguments arguments;
    bool is_usable = event_decode(event, &arguments) || !*watch->expects;
    if (is_usable && !(interest->misfits & 1U << index)) {
        pass->analysis->sections[index].has_data = true;
        (is_copy ? report->feed_copy : report->feed)(pass->analysis->states[index], event,
                                                     watch->role, arguments.values);
    } else if (arguments.fit == FIT_MINIMAL) {
        shortfall->minimal++;
    } else {
        shortfall->misfits++;
        shortfall->misfit_label = event->tracepoint->label;
    }
}

static void feed_event(struct pass *pass, const struct event *event)
{
    struct analysis *analysis = pass->analysis;
    struct interest *interest = VECTOR_AT(pass->interests, event->tracepoint->index);
    if (!interest->is_known)
        find_interest(analysis, event->tracepoint, interest);

    bool is_copy = event_process(event)->has_reserved_events && is_second_copy(&pass->twins, event);
    analysis->scene.twins += is_copy;
    analysis->scene.placement = calls_feed(analysis->scene.calls, event);
    if (!is_copy)
        census_feed(&analysis->scene.census, event);
    for (unsigned left = interest->reports; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        const struct report *report = analysis->reports[i];
        if (interest->watches[i] && (!is_copy || report->feed_copy))
            feed_watched(pass, i, interest, event, is_copy);
        else if (!is_copy)
            report->feed_unwatched(analysis->states[i], &analysis->scene, event);
    }
}

static void feed_loss(struct analysis *analysis, const struct event *loss)
{
    census_feed(&analysis->scene.census, loss);
    calls_feed(analysis->scene.calls, loss);
    for (size_t i = 0; i < analysis->count; i++) {
        if (analysis->reports[i]->note_loss)
            analysis->reports[i]->note_loss(analysis->states[i], loss);
    }
}

static void on_opened(void *context, struct call *call, const struct call *parent,
                      const struct event *entry)
{
    const struct pass *pass = context;
    for (size_t i = 0; i < pass->span_reports.count; i++)
        pass->span_reports.items[i]->opened(pass->span_states.items[i], call, parent, entry);
}

static void on_closed(void *context, const struct call *call, const struct event *exit)
{
    const struct pass *pass = context;
    for (size_t i = 0; i < pass->span_reports.count; i++) {
        if (pass->span_reports.items[i]->closed)
            pass->span_reports.items[i]->closed(pass->span_states.items[i], call, exit);
    }
}

static const struct component *find_component(const struct process *process, const char *name)
{
    for (size_t i = 0; i < process->components.count; i++) {
        if (strcmp(process->components.items[i]->name, name) == 0)
            return process->components.items[i];
    }
    return NULL;
}

/* A report's first watch is the tracepoint that it can least do without. */
static void explain_absence(const struct trace *trace, const struct report *report,
                            struct section *section)
{
    const struct watch *key = report->watches;
    const struct process *process = trace->processes.count ? trace->processes.items[0] : NULL;
    const struct component *component = process ? find_component(process, key->component) : NULL;
    const struct module *module =
        component
            ? component->module
            : (process && process->trc ? catalog_find(&trace->catalog, key->component) : NULL);
    enum enablement enablement =
        module ? enablement_of(process, component, module, key->id == ANY_ID ? 0 : key->id)
               : ENABLEMENT_UNKNOWN;
    const char *cause = "The trace has none of the events that this report needs";
    if (component && (!module || component->lacks_definitions))
        cause = "The events that this report needs have no definitions; give them with --defs";
    else if (enablement == DISABLED)
        cause = "The tracepoints that this report needs were off";
    else if (enablement == ENABLED && process->has_overwritten_events)
        cause = "The tracepoints that this report needs were on, but they never fired or have been "
                "overwritten";
    add_note(section, "%s. Record with: %s", cause, report->option);
}

static void add_caveats(const struct pass *pass, size_t index)
{
    const struct report *report = pass->analysis->reports[index];
    struct section *section = &pass->analysis->sections[index];
    const struct shortfall *shortfall = &pass->shortfalls[index];
    const struct scene *scene = &pass->analysis->scene;
    if (shortfall->minimal > 0)
        add_note(section,
                 "No arguments were recorded for %s events (minimal trace), so they cannot be "
                 "used. Record with: %s",
                 spelled(section, UNIT_COUNT, (double)shortfall->minimal), report->option);
    if (shortfall->misfits > 0)
        add_note(section,
                 "%s events, among them %s, are left out: their arguments are not as expected, so "
                 "the definitions are probably from another build.",
                 spelled(section, UNIT_COUNT, (double)shortfall->misfits), shortfall->misfit_label);
    if (!section->has_data && section->notes.count == 0 && report->watches)
        explain_absence(scene->trace, report, section);
    /* An overview says this once, in its summary. */
    if (!section->has_data || (pass->analysis->is_overview && index > 0))
        return;
    if (scene->census.lost_events > 0 || scene->census.gaps > 0)
        add_note(section, "Events were lost, so the figures are partial.");
    if (trace_has_overwritten_events(scene->trace))
        add_note(section,
                 "Older history was overwritten, so counts are lower bounds and each thread "
                 "covers its own period. To keep it all, record with output=FILE.");
}

void analyse(struct analysis *analysis, struct trace *trace, const struct filter *filter,
             const struct report *only)
{
    struct pass pass = {.analysis = analysis};
    *analysis = (struct analysis){
        .scene.trace = trace, .is_overview = !only, .count = only ? 1 : REPORT_COUNT};
    analysis->scene.calls = calls_create((struct call_observer){&pass, on_opened, on_closed});
    for (size_t i = 0; i < analysis->count; i++) {
        const struct report *report = analysis->reports[i] = only ? only : all_reports[i];
        analysis->states[i] = allocate(1, report->state_size);
        analysis->sections[i] = (struct section){.name = report->name, .title = report->title};
        if (report->opened) {
            *VECTOR_PUSH(pass.span_reports) = report;
            *VECTOR_PUSH(pass.span_states) = analysis->states[i];
        }
    }
    struct read_ahead *events = read_ahead_open(trace, filter, true);
    for (const struct event *event; (event = read_ahead_next(events));) {
        if (event->tracepoint)
            feed_event(&pass, event);
        else
            feed_loss(analysis, event);
    }
    read_ahead_close(events);
    for (size_t i = 0; i < analysis->count; i++) {
        analysis->reports[i]->finish(analysis->states[i], &analysis->scene, &analysis->sections[i]);
        add_caveats(&pass, i);
        /* An overview also shows a report that had events and could use none, to say why. */
        analysis->sections[i].has_data |=
            analysis->is_overview && pass.shortfalls[i].minimal + pass.shortfalls[i].misfits > 0;
    }
    free(pass.interests.items);
    free(pass.twins.by_tracepoint.items);
    free(pass.span_reports.items);
    free(pass.span_states.items);
}

void analysis_free(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->count; i++) {
        section_free(&analysis->sections[i]);
        analysis->reports[i]->release(analysis->states[i]);
        free(analysis->states[i]);
    }
    calls_destroy(analysis->scene.calls);
    census_free(&analysis->scene.census);
}
