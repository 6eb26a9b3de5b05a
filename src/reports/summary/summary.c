/* What happened, in any trace. */
#include "analysis/images.h"
#include "analysis/tracepoint_ids.h"
#include "model/last_events.h"
#include "model/names.h"
#include "reports/summary/open_calls.h"

enum {
    RECENT_LIMIT = 1024,
    ASSERTION_LIMIT = 5
};

struct summary {
    const struct scene *scene;
    struct last_events recent;
    kept_events assertions;
    struct kept_event first_dump;
    uint64_t sandboxed_processes;
    struct open_calls open_calls;
};

static bool wants_all(const struct tracepoint *tracepoint)
{
    (void)tracepoint;
    return true;
}

static void start(void *state, const struct scene *scene)
{
    ((struct summary *)state)->scene = scene;
}

static inline void keep_if_recent(void *state, const struct event *event)
{
    struct summary *summary = state;
    if (summary->scene->events_to_come < RECENT_LIMIT)
        last_events_feed(&summary->recent, event, RECENT_LIMIT);
}

static bool is_event(const struct event *event, const char *component, uint32_t id)
{
    return is_tracepoint(event->tracepoint, component, id) && event->tracepoint->definition;
}

static void feed(void *state, const struct event *event)
{
    struct summary *summary = state;
    keep_if_recent(summary, event);
    if (event->tracepoint->type == TYPE_ASSERT && summary->assertions.count < ASSERTION_LIMIT)
        keep_event(VECTOR_PUSH(summary->assertions), event);
    if (!summary->first_dump.event.tracepoint && is_event(event, "j9dmp", DUMP_BEGINS))
        keep_event(&summary->first_dump, event);
    summary->sandboxed_processes += is_event(event, "probe_map", PROGRAM_IS_SANDBOXED);
}

static void opened(void *state, struct call *call, const struct call *parent,
                   const struct event *entry)
{
    (void)parent;
    open_calls_keep(&((struct summary *)state)->open_calls, call, entry);
}

static bool losses_are_counted(const struct scene *scene)
{
    return scene->census.gaps == 0 &&
           !(coverage_of_trace(&scene->coverage) & (DOUBT_DAMAGED | DOUBT_ENDS_EARLY));
}

/* The program that started first stands for them all. */
static void put_program(struct sink *out, const struct model *model)
{
    const struct process **earlier = find_earlier_images(model);
    const struct process *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        count += !earlier[i];
        if (!first || process->summary.start_ns < first->summary.start_ns)
            first = process;
    }
    free(earlier);
    if (first)
        sink_text(out, process_title(first));
    if (count != 1)
        sink_printf(out, " (%zu processes in all)", count);
    else if (model->processes.count > 1)
        sink_printf(out, " (one process, which ran %zu programs)", model->processes.count);
}

static void note_mixed_runs(const struct model *model, struct section *section)
{
    struct name_table runs = {0};
    for (size_t i = 0; i < model->processes.count; i++) {
        const uint64_t *token = &model->processes.items[i]->summary.run_token;
        if (*token != 0)
            name_table_find(&runs, BYTES_OF(*token));
    }
    if (runs.all.count > 1)
        add_note(section,
                 "These files come from %zu separate uses of 'tdftrace run', and the figures "
                 "cover them all.",
                 runs.all.count);
    name_table_free(&runs);
}

static void add_overview(const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"program", "Program", UNIT_TEXT},
                                            {"ended", "Ended", UNIT_TEXT},
                                            {"first", "First event", UNIT_TIME},
                                            {"period", "Period", UNIT_DURATION},
                                            {"events", "Events", UNIT_COUNT},
                                            {"recorded_twice", "Recorded twice", UNIT_COUNT},
                                            {"lost", "Lost", UNIT_COUNT},
                                            {"gaps", "Gaps of unknown size", UNIT_COUNT},
                                            {0}};
    const struct census *census = &scene->census;
    struct sink program = sink_growing();
    struct sink ending = sink_growing();
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        const char *name = process_title(process);
        sink_rewind(&ending, 0);
        put_ending(&ending, process);
        if (process->summary.ending == ENDING_SIGNAL && !scene->has_verdicts)
            add_finding(section, GRAVE + 5, "%s (pid %u) ended %s.", name, process->summary.pid,
                        sink_string(&ending));
    }
    bool is_one = scene->model->processes.count == 1;
    put_program(&program, scene->model);
    bool has_events = census->total.events > 0;
    ADD_ROW(add_record(section, "trace", columns), TEXT(sink_string(&program)),
            TEXT(is_one ? sink_string(&ending) : NULL),
            has_events ? TIME(census->total.first.time_ns) : UNMEASURED,
            has_events ? NUMBER(tally_length_ns(&census->total)) : UNMEASURED,
            NUMBER(census->total.events), scene->twins ? NUMBER(scene->twins) : UNMEASURED,
            census->lost_events || losses_are_counted(scene) ? NUMBER(census->lost_events)
                                                             : UNMEASURED,
            census->gaps ? NUMBER(census->gaps) : UNMEASURED);
    if (census->lost_events > 0)
        add_finding(section, WORRYING, "%s events were lost.",
                    spelled(section, UNIT_COUNT, (double)census->lost_events));
    sink_free(&program);
    sink_free(&ending);
}

/* Each process has tracepoints of its own, and those of one name make one row. */
static void sum_by_name(const struct census *census, struct name_table *sums)
{
    struct sink key = sink_growing();
    for (size_t i = 0; i < census->tracepoints.count; i++) {
        const struct tracepoint_tally *own = &census->tracepoints.items[i];
        if (!own->tracepoint)
            continue;
        sink_rewind(&key, 0);
        sink_printf(&key, "%s %s", own->tracepoint->label, tracepoint_name(own->tracepoint));
        struct tracepoint_tally *sum = name_table_find(sums, sink_slice(&key))->record;
        sum->tracepoint = own->tracepoint;
        sum->tally.events += own->tally.events;
        sum->tally.bytes += own->tally.bytes;
    }
    sink_free(&key);
}

static void add_tracepoints(const struct census *census, struct section *section)
{
    static const struct column columns[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"events", "Events", UNIT_COUNT},
                                            {"event_share", "Share", UNIT_PERCENT},
                                            {"byte_share", "Of bytes", UNIT_PERCENT},
                                            {"name", "Name", UNIT_TEXT},
                                            {0}};
    struct table *exceptions = add_table(section, "exceptions", "Exceptions", columns);
    struct table *all = add_table(section, "tracepoints", "Noisiest tracepoints", columns);
    struct name_table sums = {.record_size = sizeof(struct tracepoint_tally)};
    bool lacks_dat_file = false;
    sum_by_name(census, &sums);
    for (size_t i = 0; i < sums.all.count; i++) {
        const struct tracepoint_tally *sum = sums.all.items[i]->record;
        const struct tracepoint *tracepoint = sum->tracepoint;
        const struct tally *tally = &sum->tally;
        const struct cell row[] = {
            TEXT_FROM(tracepoint->label, tracepoint), NUMBER(tally->events),
            NUMBER(100.0 * (double)tally->events / (double)census->total.events),
            NUMBER(100.0 * (double)tally->bytes / (double)census->total.bytes),
            TEXT(tracepoint->definition ? tracepoint->definition->name : NULL)};
        add_row(all, row);
        if (tracepoint->definition && type_is_exceptional(tracepoint->type))
            add_row(exceptions, row);
        lacks_dat_file |= !tracepoint->definition && process_is_jvm(tracepoint->component->process);
    }
    if (lacks_dat_file)
        add_note(section, "Some events are shown by number. Name the JVM's J9TraceFormat.dat and "
                          "OMRTraceFormat.dat with --defs to read them all.");
    name_table_free(&sums);
    sort_rows(all, 1);
    sort_rows(exceptions, 1);
    all->shown_rows = exceptions->shown_rows = 5;
    exceptions->is_detail = true;
}

static void add_threads(const struct census *census, struct section *section)
{
    static const struct column columns[] = {
        {"thread", "Thread", UNIT_TEXT}, {"events", "Events", UNIT_COUNT},
        {"first", "From", UNIT_TIME},    {"period", "Covers", UNIT_DURATION},
        {"lost", "Lost", UNIT_COUNT},    {0}};
    struct table *table = add_table(section, "threads", "Threads", columns);
    for (size_t i = 0; i < census->threads.count; i++) {
        const struct thread_tally *thread = &census->threads.items[i];
        bool has_events = thread->tally.events > 0;
        if (thread->writer)
            ADD_ROW(table, TEXT(thread_title(section, latest_name(thread->writer))),
                    NUMBER(thread->tally.events),
                    has_events ? TIME(thread->tally.first.time_ns) : UNMEASURED,
                    has_events ? NUMBER(tally_length_ns(&thread->tally)) : UNMEASURED,
                    thread->gaps && !thread->lost_events ? UNMEASURED
                                                         : NUMBER(thread->lost_events));
    }
    sort_rows(table, 1);
    table->shown_rows = 5;
}

static void add_last_events(const struct summary *summary, struct section *section)
{
    static const struct column columns[] = {{"time", "Time", UNIT_TIME},
                                            {"thread", "Thread", UNIT_TEXT},
                                            {"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"message", "Message", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "last_events", "Last events", columns);
    for (size_t i = 0; i < summary->recent.kept.count; i++) {
        const struct event *event = last_events_at(&summary->recent, i);
        ADD_ROW(table, TIME(event->time_ns), TEXT(thread_title(section, event->writer)),
                TEXT(event->tracepoint ? event->tracepoint->label : "lost"),
                TEXT(message_of(section, event)));
    }
    table->keeps_end = true;
    table->shown_rows = 5;
}

static bool is_in_verdict(const struct scene *scene, const struct event *assertion)
{
    const struct process *process = event_process(assertion);
    return scene->has_verdicts &&
           (process_is_jvm(process) || process->summary.ending == ENDING_ASSERTION);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    const struct summary *summary = state;
    if (scene->model->processes.count == 0) {
        add_note(section, "There is no trace among these files, and so no events to sum up.");
        return;
    }
    section->has_data = true;
    for (size_t i = 0; i < summary->assertions.count; i++) {
        const struct event *event = &summary->assertions.items[i].event;
        if (!is_in_verdict(scene, event))
            add_finding(section, FATAL + 5, "On %s: %s", thread_title(section, event->writer),
                        message_of(section, event));
    }
    /* A dump may have been asked for, so it is no alarm. */
    const struct event *dump = &summary->first_dump.event;
    if (dump->tracepoint && !scene->has_verdicts)
        add_finding(section, REMARK, "The first dump in this trace was started on %s: %s",
                    thread_title(section, dump->writer), message_of(section, dump));
    if (summary->sandboxed_processes > 0)
        add_finding(section, WORRYING,
                    "Probing stopped in %s process%s, where a seccomp filter could have killed the "
                    "program for it. What happened there afterwards is unknown.",
                    spelled(section, UNIT_COUNT, (double)summary->sandboxed_processes),
                    summary->sandboxed_processes == 1 ? "" : "es");
    add_overview(scene, section);
    note_mixed_runs(scene->model, section);
    add_open_calls(&summary->open_calls, scene, section);
    add_tracepoints(&scene->census, section);
    add_threads(&scene->census, section);
    add_last_events(summary, section);
}

static void release(void *state)
{
    struct summary *summary = state;
    kept_events_free(&summary->recent.kept);
    kept_events_free(&summary->assertions);
    kept_event_free(&summary->first_dump);
    open_calls_free(&summary->open_calls);
}

const struct report summary_report = {
    .name = "summary",
    .title = "Summary",
    .state_size = sizeof(struct summary),
    .start = start,
    .wants_unwatched = wants_all,
    .feed_unwatched = feed,
    .note_loss = keep_if_recent,
    .opened = opened,
    .finish = finish,
    .release = release,
};
