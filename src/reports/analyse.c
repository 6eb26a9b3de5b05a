#include "reports/analyse.h"

#include "analysis/repeats.h"
#include "analysis/twins.h"
#include "defs/known/known.h"
#include "reader/read_ahead.h"
#include "reports/common/incident_list.h"
#include "template/pairing.h"

const struct report *const all_reports[] = {&verdict_report, &summary_report, &spans_report,
                                            &gc_report,      &memory_report,  &failures_report,
                                            &cache_report,   &jvmti_report,   &profile_report,
                                            &jit_report,     &waits_report,   NULL};

/* One report's wish for one tracepoint. */
struct interest {
    struct report_run *run;
    const struct watch *watch; /* null: it wants the events without their arguments */
    bool fits;                 /* the definition is what the watch expects */
};

struct audience {
    bool is_known;
    bool has_calls; /* it is an Entry or an Exit */
    VECTOR(struct interest) interests;
};

typedef VECTOR(struct report_run *) run_list;

struct pass {
    struct analysis *analysis;
    VECTOR(struct audience) audiences; /* by tracepoint */
    run_list want_calls;
    bool may_hold_copies; /* twins or repeats */
    struct twins twins;
    struct repeats repeats;
};

static void find_audience(const struct analysis *analysis, const struct tracepoint *tracepoint,
                          struct audience *audience)
{
    const struct tdft_definition *definition = tracepoint->definition;
    audience->is_known = true;
    audience->has_calls = definition && (opens_span(definition) || closes_span(definition));
    for (size_t i = 0; i < analysis->count; i++) {
        const struct report *report = analysis->runs[i].report;
        const struct watch *watch =
            report->watches ? find_watch(report->watches, tracepoint) : NULL;
        if (watch || (report->wants_unwatched && report->wants_unwatched(tracepoint)))
            *VECTOR_PUSH(audience->interests) = (struct interest){
                &analysis->runs[i], watch, watch && watch_fits(watch, tracepoint)};
    }
}

static void feed_watched(const struct interest *interest, const struct event *event, bool is_copy)
{
    struct report_run *run = interest->run;
    struct arguments arguments;
    bool is_usable = event_decode(event, &arguments) || !*interest->watch->expects;
    if (is_usable && interest->fits) {
        run->section.has_data = true;
        (is_copy ? run->report->feed_copy : run->report->feed)(run->state, event,
                                                               interest->watch->role, &arguments);
    } else if (arguments.fit == FIT_MINIMAL) {
        run->shortfall.minimal++;
    } else {
        run->shortfall.misfits++;
        run->shortfall.misfit_label = event->tracepoint->label;
    }
}

static void feed_repeat(const struct audience *audience, const struct event *event)
{
    for (size_t i = 0; i < audience->interests.count; i++) {
        const struct interest *interest = &audience->interests.items[i];
        const struct report *report = interest->run->report;
        if (report->wants_repeats && interest->watch)
            feed_watched(interest, event, false);
        else if (report->wants_repeats)
            report->feed_unwatched(interest->run->state, event);
    }
}

static void feed_event(struct pass *pass, const struct event *event)
{
    struct scene *scene = &pass->analysis->scene;
    struct audience *audience = VECTOR_AT(pass->audiences, event->tracepoint->index);
    if (!audience->is_known)
        find_audience(pass->analysis, event->tracepoint, audience);
    if (pass->may_hold_copies && is_repeat(&pass->repeats, event)) {
        feed_repeat(audience, event);
        return;
    }

    bool is_copy = pass->may_hold_copies && event_process(event)->has_reserved_events &&
                   is_second_copy(&pass->twins, event);
    scene->twins += is_copy;
    if (audience->has_calls)
        calls_feed(scene->calls, event);
    (is_copy ? census_feed_copy : census_feed)(&scene->census, event);
    for (size_t i = 0; i < audience->interests.count; i++) {
        const struct interest *interest = &audience->interests.items[i];
        const struct report *report = interest->run->report;
        if (interest->watch && (!is_copy || report->feed_copy))
            feed_watched(interest, event, is_copy);
        else if (!is_copy)
            report->feed_unwatched(interest->run->state, event);
    }
}

static void feed_loss(struct analysis *analysis, const struct event *loss)
{
    census_feed(&analysis->scene.census, loss);
    calls_feed(analysis->scene.calls, loss);
    for (struct report_run *run = analysis->runs; run < analysis->runs + analysis->count; run++) {
        if (run->report->note_loss)
            run->report->note_loss(run->state, loss);
    }
}

static void feed_all(struct pass *pass, struct trace *trace, const struct filter *filter)
{
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        const struct process *process = trace->model.processes.items[i];
        pass->may_hold_copies |= process->has_reserved_events || process->jvm_file_count > 1;
    }
    struct read_ahead *events = read_ahead_open(trace, filter, true);
    size_t count;
    for (const struct event *event; (event = read_ahead_next_many(events, &count));) {
        for (; count-- > 0; event++) {
            pass->analysis->scene.events_to_come = pass->may_hold_copies ? 0 : count;
            if (event->tracepoint)
                feed_event(pass, event);
            else
                feed_loss(pass->analysis, event);
        }
    }
    read_ahead_close(events);
}

static void on_opened(void *context, struct call *call, const struct call *parent,
                      const struct event *entry)
{
    const run_list *runs = context;
    for (size_t i = 0; i < runs->count; i++)
        runs->items[i]->report->opened(runs->items[i]->state, call, parent, entry);
}

static void on_closed(void *context, const struct call *call, const struct event *exit)
{
    const run_list *runs = context;
    for (size_t i = 0; i < runs->count; i++) {
        if (runs->items[i]->report->closed)
            runs->items[i]->report->closed(runs->items[i]->state, call, exit);
    }
}

static void start_reports(struct pass *pass, const struct report *const *reports)
{
    struct analysis *analysis = pass->analysis;
    analysis->runs = allocate(COUNT_OF(all_reports), sizeof *analysis->runs);
    for (size_t i = 0; reports[i]; i++) {
        const struct report *report = reports[i];
        analysis->count++;
        analysis->runs[i] = (struct report_run){
            .report = report,
            .state = allocate(1, report->state_size),
            .section = {.name = report->name, .title = report->title},
        };
        if (report == &gc_report)
            analysis->scene.gc_traces = analysis->runs[i].state;
        if (report->start)
            report->start(analysis->runs[i].state, &analysis->scene);
        if (report->opened)
            *VECTOR_PUSH(pass->want_calls) = &analysis->runs[i];
    }
}

static void finish_report(struct report_run *run, const struct scene *scene, bool is_overview)
{
    struct section *section = &run->section;
    run->report->finish(run->state, scene, section);
    if (run->report->opened && section->has_data && calls_depth_warning(scene->calls))
        add_note(section, "%s", calls_depth_warning(scene->calls));
    /* A verdict states its own limits, for each incident. */
    if (run->report == &verdict_report) {
        list_incidents(section);
        return;
    }
    if (section->has_data)
        note_several_jvms(section, scene);
    note_shortfall(section, run->report, &run->shortfall);
    if (!section->has_data && section->notes.count == 0 && run->report->watches)
        explain_absence(section, run->report, scene);
    /* An overview says this once, in its summary. Waits come from javacores and ledgers. */
    bool states_limits =
        is_overview ? run->report == &summary_report : run->report != &waits_report;
    if (section->has_data && states_limits)
        note_limits_of_trace(section, scene);
    /* An overview also shows a report that had events and could use none, to say why. */
    section->has_data |= is_overview && run->shortfall.minimal + run->shortfall.misfits > 0;
}

static void pass_free(struct pass *pass)
{
    for (size_t i = 0; i < pass->audiences.count; i++)
        free(pass->audiences.items[i].interests.items);
    free(pass->audiences.items);
    free(pass->want_calls.items);
    free(pass->repeats.by_thread.items);
    free(pass->twins.by_tracepoint.items);
}

void analyse(struct analysis *analysis, struct trace *trace, const struct filter *filter,
             const struct report *only)
{
    static const struct filter everything = {0};
    filter = filter ? filter : &everything;
    struct pass pass = {.analysis = analysis};
    struct scene *scene = &analysis->scene;
    *analysis =
        (struct analysis){.scene = {.model = &trace->model, .trace = trace, .has_verdicts = !only}};
    scene->coverage = (struct coverage){&trace->model, &scene->census, filter};
    if (trace->model.known.count == 0)
        add_known_modules(&trace->model.known);
    find_incidents(&scene->incidents, trace);
    scene->calls = calls_create((struct call_observer){&pass.want_calls, on_opened, on_closed});
    /* The verdict asks how the heap came to be full. */
    const struct report *const chosen[] = {only, only == &verdict_report ? &gc_report : NULL, NULL};
    start_reports(&pass, only ? chosen : all_reports);
    scene->verdicts = only ? NULL : &analysis->runs[0].section;

    feed_all(&pass, trace, filter);

    for (struct report_run *run = analysis->runs; run < analysis->runs + analysis->count; run++) {
        if (run->report->end)
            run->report->end(run->state);
    }
    for (size_t i = 0; i < analysis->count; i++)
        finish_report(&analysis->runs[i], scene, !only);
    pass_free(&pass);
}

void analysis_free(struct analysis *analysis)
{
    for (struct report_run *run = analysis->runs; run < analysis->runs + analysis->count; run++) {
        section_free(&run->section);
        run->report->release(run->state);
        free(run->state);
    }
    free(analysis->runs);
    calls_destroy(analysis->scene.calls);
    incidents_free(&analysis->scene.incidents);
    census_free(&analysis->scene.census);
}
