/* How long the collector paused, and why the heap is full. */
#include "reports/common/groups.h"
#include "reports/gc/gc_pauses.h"

enum {
    LISTED_LIMIT = 200
};

/* Pauses as one kind of buffer tells them. */
struct history {
    VECTOR(struct collector) collectors; /* by process */
    struct durations pauses;
    bool has_cause;
    const struct process *process; /* of the latest pause */
    bool has_several_processes;
    int64_t first_ns;
    struct pause latest[LISTED_LIMIT];
    struct groups by_cause;
    struct groups phases;
    struct series lengths, before, after, size;
};

/*
 * The exception buffer has every collection since it last wrapped. Thread buffers have those too,
 * and a few older ones by chance, which would spoil every rate. So they are only the fallback.
 */
enum {
    FROM_THREADS,
    FROM_EXCEPTION_BUFFER
};

struct gc {
    struct history histories[2];
    struct groups resizes;
    struct groups failed;
    struct groups troubles;
};

static void plot(struct series *series, int64_t time_ns, double value)
{
    if (!isnan(value))
        series_add(series, time_ns, value);
}

static void count_pause(struct history *history, const struct pause *pause)
{
    int64_t length = elapsed_ns(pause->start_ns, pause->end_ns);
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink kinds = sink_over(buffer, sizeof buffer);
    put_kinds(&kinds, pause->kinds);
    group_time(&history->by_cause, pause->cause ? pause->cause : "not recorded",
               pause->kinds ? sink_string(&kinds) : "none", length);
    const struct process *process = pause->opener->component->process;
    history->has_several_processes |= history->process && history->process != process;
    history->process = process;
    history->first_ns = history->pauses.count ? history->first_ns : pause->start_ns;
    history->latest[history->pauses.count % LISTED_LIMIT] = *pause;
    durations_add(&history->pauses, length);
    plot(&history->lengths, pause->start_ns, (double)length);
    plot(&history->before, pause->start_ns, pause->before.used);
    plot(&history->after, pause->end_ns, pause->after.used);
    plot(&history->size, pause->end_ns, pause->after.total);
}

static void forget_history(struct history *history)
{
    struct series *all[] = {&history->lengths, &history->before, &history->after, &history->size};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free(all[i]->points.items);
    groups_free(&history->by_cause);
    groups_free(&history->phases);
    durations_free(&history->pauses);
    free(history->collectors.items);
    *history = (struct history){0};
}

static void feed_history(void *state, const struct event *event, int role,
                         const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    struct history *history = &((struct gc *)state)->histories[event->is_reserved];
    /* A history that begins inside a cause has seen only the tail of that pause. */
    if (role == GC_CAUSE_END && !history->has_cause && history->collectors.count <= 1)
        forget_history(history);
    history->has_cause |= role == GC_CAUSE_START || role == GC_CAUSE_END;
    struct collector *collector = VECTOR_AT(history->collectors, event_process(event)->index);
    if (role <= GC_KIND_END && collector_feed(collector, event, role, values)) {
        count_pause(history, &collector->pause);
    } else if (role == GC_PHASE_START || role == GC_PHASE_END) {
        if (role == GC_PHASE_END && collector->phase == gc_phase_name(event))
            group_time(&history->phases, collector->phase, NULL,
                       elapsed_ns(collector->phase_start_ns, event->steady_ns));
        collector->phase = role == GC_PHASE_START ? gc_phase_name(event) : NULL;
        collector->phase_start_ns = event->steady_ns;
    } else if (role == GC_EXCLUSIVE_ACCESS && isnan(collector->pause.wait_ns)) {
        collector->pause.wait_ns = (double)values[0].bits * 1e6 + (double)values[1].bits * 1e3;
    }
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    struct gc *gc = state;
    feed_history(state, event, role, arguments);
    if ((role == GC_EXPANDED || role == GC_CONTRACTED) && values[0].bits > 0) {
        group_add(&gc->resizes, role == GC_EXPANDED ? "expanded" : "contracted", NULL, NULL,
                  (double)values[0].bits);
    } else if (role == GC_FAILED_ALLOCATION) {
        char bytes[32];
        snprintf(bytes, sizeof bytes, "%ju", (uintmax_t)values[0].bits);
        group_add(&gc->failed, shortened(values[2].text).text, bytes, NULL, (double)values[0].bits);
    } else if (role == GC_TROUBLE &&
               !(event->tracepoint->id == 63 && slice_is(values[0].text, "false"))) {
        group_add(&gc->troubles, event->tracepoint->label, event->tracepoint->definition->name,
                  NULL, 0);
    }
}

static void note_loss(void *state, const struct event *loss)
{
    struct history *history = &((struct gc *)state)->histories[loss->is_reserved];
    *VECTOR_AT(history->collectors, event_process(loss)->index) = (struct collector){0};
}

/* Whether the history has every pause since its first. */
static unsigned doubts_about_share(const struct history *history, bool is_reserved,
                                   const struct scene *scene)
{
    const struct tracepoint *opener = history->latest[0].opener;
    struct question question = {.process = opener->component->process,
                                .component = opener->component->name,
                                .id = opener->id,
                                .period = {history->first_ns, INT64_MAX},
                                .is_of_exception_buffer = is_reserved};
    return coverage_of(&scene->coverage, &question) & DOUBTS_OF_COUNT;
}

static void add_pauses(const struct history *history, bool is_reserved, const struct scene *scene,
                       struct section *section)
{
    static const struct column columns[] = {{"count", "Pauses", UNIT_COUNT},
                                            {"total", "In all", UNIT_DURATION},
                                            {"max", "Longest", UNIT_DURATION},
                                            {"period", "Since the first", UNIT_DURATION},
                                            {"share", "Share of that time", UNIT_PERCENT},
                                            {0}};
    struct table *record = add_record(section, "pauses", columns);
    if (history->pauses.count == 0) {
        ADD_ROW(record, UNMEASURED, UNMEASURED, UNMEASURED, UNMEASURED, UNMEASURED);
        if (section->has_data)
            add_note(section, "The trace holds no whole pause. Record with: %s", gc_report.option);
        return;
    }
    int64_t end_ns = census_process(&scene->census, history->process)->last_ns;
    double period = (double)elapsed_ns(history->first_ns, end_ns);
    unsigned doubts = doubts_about_share(history, is_reserved, scene);
    bool has_share = !history->has_several_processes && period > 0 && !doubts;
    double share = has_share ? 100 * history->pauses.total / period : NAN;
    if (history->has_several_processes)
        add_note(section, "There is no share, since the pauses are those of several processes.");
    else if (doubts)
        add_note(section, "There is no share, since pauses may be missing: %s.",
                 spelled_doubts(section, doubts));
    ADD_ROW(record, NUMBER(history->pauses.count), NUMBER(history->pauses.total),
            NUMBER(history->pauses.longest), NUMBER(period), NUMBER(share));
    add_finding(section,
                history->pauses.longest > NS_PER_SECOND || (share > 20 && history->pauses.count > 2)
                    ? WORRYING
                    : NOTABLE + 1,
                "The collector paused %s time%s, for %s in all; the longest took %s.",
                spelled(section, UNIT_COUNT, (double)history->pauses.count),
                history->pauses.count == 1 ? "" : "s",
                spelled(section, UNIT_DURATION, history->pauses.total),
                spelled(section, UNIT_DURATION, (double)history->pauses.longest));
    struct heap last = history->latest[(history->pauses.count - 1) % LISTED_LIMIT].after;
    if (last.total > 0 && last.used > 0.85 * last.total)
        add_finding(section, WORRYING + 5,
                    "After the last collection the heap was still %.0f%% full: %s of %s.",
                    100 * last.used / last.total, spelled(section, UNIT_BYTES, last.used),
                    spelled(section, UNIT_BYTES, last.total));
}

static void add_timings(const struct history *history, struct section *section)
{
    static const struct column causes[] = {
        {"cause", "Cause", UNIT_TEXT},   {"kind", "Kind", UNIT_TEXT},
        {"count", "Pauses", UNIT_COUNT}, {"total", "Total", UNIT_DURATION},
        {"max", "Max", UNIT_DURATION},   {0}};
    static const struct column phases[] = {{"phase", "Phase", UNIT_TEXT},
                                           {"count", "Count", UNIT_COUNT},
                                           {"total", "Total", UNIT_DURATION},
                                           {"max", "Max", UNIT_DURATION},
                                           {0}};
    struct table *table = add_table(section, "by_cause", "Pauses by cause and kind", causes);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&history->by_cause, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), TEXT(group->parts[1]), NUMBER(group->count),
                NUMBER(group->durations.total), NUMBER(group->durations.longest));
    sort_rows(table, 3);
    table = add_table(section, "phases", "Phases", phases);
    table->is_detail = true;
    for (size_t i = 0; (group = group_at(&history->phases, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count), NUMBER(group->durations.total),
                NUMBER(group->durations.longest));
}

static void add_collections(const struct history *history, struct section *section)
{
    static const struct column columns[] = {{"time", "Time", UNIT_TIME},
                                            {"kind", "Kind", UNIT_TEXT},
                                            {"wait", "Wait", UNIT_DURATION},
                                            {"pause", "Pause", UNIT_DURATION},
                                            {"used_before", "Used before", UNIT_BYTES},
                                            {"used_after", "Used after", UNIT_BYTES},
                                            {"heap", "Heap", UNIT_BYTES},
                                            {0}};
    struct table *table = add_table(section, "collections", "Latest pauses", columns);
    table->keeps_end = true;
    for (uint64_t i = history->pauses.count > LISTED_LIMIT ? history->pauses.count - LISTED_LIMIT
                                                           : 0;
         i < history->pauses.count; i++) {
        const struct pause *pause = &history->latest[i % LISTED_LIMIT];
        char buffer[2 * SINK_RESERVE_LIMIT];
        struct sink kinds = sink_over(buffer, sizeof buffer);
        put_kinds(&kinds, pause->kinds);
        ADD_ROW(table, TIME(pause->time_ns), TEXT(pause->kinds ? sink_string(&kinds) : NULL),
                NUMBER(pause->wait_ns), NUMBER(elapsed_ns(pause->start_ns, pause->end_ns)),
                NUMBER(pause->before.used), NUMBER(pause->after.used), NUMBER(pause->after.total));
    }
}

static void add_troubles(const struct gc *gc, struct section *section)
{
    static const struct column failed[] = {{"space", "Space", UNIT_TEXT},
                                           {"bytes", "Bytes wanted", UNIT_COUNT},
                                           {"count", "Times", UNIT_COUNT},
                                           {0}};
    static const struct column resizes[] = {{"change", "Heap", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"bytes", "By", UNIT_BYTES},
                                            {0}};
    static const struct column troubles[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                             {"count", "Times", UNIT_COUNT},
                                             {"name", "Name", UNIT_TEXT},
                                             {0}};
    struct table *table = add_table(section, "failed_allocations", "Failed allocations", failed);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&gc->failed, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->amount / (double)group->count),
                NUMBER(group->count));
    sort_rows(table, 1);
    if (row_count(table) > 0)
        add_finding(section, FATAL,
                    "An allocation of %s bytes failed in the space '%s'; an OutOfMemoryError "
                    "normally follows.",
                    spelled(section, UNIT_COUNT, row_at(table, 0)[1].number),
                    row_at(table, 0)[0].text);
    table = add_table(section, "resizes", "Resizes", resizes);
    for (size_t i = 0; (group = group_at(&gc->resizes, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count), NUMBER(group->amount));
    table = add_table(section, "troubles", "Signs of pressure", troubles);
    for (size_t i = 0; (group = group_at(&gc->troubles, i)); i++) {
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count), TEXT(group->parts[1]));
        if (strcmp(group->parts[0], "j9mm.82") == 0)
            add_finding(
                section, GRAVE,
                "The JVM found that it was spending too much time collecting (excessive GC).");
        if (strcmp(group->parts[0], "j9mm.506") == 0)
            add_finding(section, GRAVE, "The system refused to commit memory for the heap.");
    }
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct gc *gc = state;
    const struct durations *in_threads = &gc->histories[FROM_THREADS].pauses;
    struct history *history = &gc->histories[gc->histories[FROM_EXCEPTION_BUFFER].pauses.count > 0];
    for (size_t i = 0; i < history->collectors.count; i++) {
        if (history->collectors.items[i].is_pausing)
            add_note(section, "A collection had not ended when the trace did; it is not counted.");
    }
    if (in_threads->count > history->pauses.count)
        add_note(section,
                 "These are the pauses in the exception buffer, which has them all for its period. "
                 "Thread buffers hold %ju, some by chance from earlier; the longest took %s.",
                 (uintmax_t)in_threads->count,
                 spelled(section, UNIT_DURATION, (double)in_threads->longest));
    add_pauses(history, history == &gc->histories[FROM_EXCEPTION_BUFFER], scene, section);
    add_timings(history, section);
    add_collections(history, section);
    add_troubles(gc, section);
    struct chart *heap = add_chart(section, "Heap", UNIT_BYTES);
    chart_take(heap, "size", &history->size);
    chart_take(heap, "used before a collection", &history->before);
    chart_take(heap, "used after", &history->after);
    struct chart *pauses = add_chart(section, "Pauses", UNIT_DURATION);
    pauses->kind = CHART_BARS;
    chart_take(pauses, "pause", &history->lengths);
}

static void release(void *state)
{
    struct gc *gc = state;
    forget_history(&gc->histories[FROM_THREADS]);
    forget_history(&gc->histories[FROM_EXCEPTION_BUFFER]);
    groups_free(&gc->resizes);
    groups_free(&gc->failed);
    groups_free(&gc->troubles);
}

const struct report gc_report = {
    .name = "gc",
    .title = "Garbage collection",
    .watches = gc_watches,
    .option = "maximal=j9mm{level1},exception=j9mm{gclogger}",
    .state_size = sizeof(struct gc),
    .feed = feed,
    .feed_copy = feed_history,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
