#include "reports/gc/history.h"

#include "reports/gc/incidentals.h"
#include "reports/gc/log_clock.h"

/* From the end of one dump to the start of the next of the same event. */
#define BETWEEN_DUMPS_NS (NS_PER_MS * 100)
/* Two records of one event are microseconds apart. */
#define SAME_MOMENT_NS (NS_PER_MS / 2)

/* The best source after the logs comes first. Each adds only what lies outside those before it. */
enum rank {
    WHOLE,
    PARTIAL,
    /* In a Snap, threads keep older pauses only by chance, which would spoil every rate. */
    BY_CHANCE,
    RANK_COUNT
};

struct merging {
    const struct scene *scene;
    gc_incident_list incidents; /* those of the JVM that have a trace */
    struct gc_history history;
    period_list taken; /* where pauses have been counted */
    period_list near;  /* the same with a margin, and around each kickoff that was counted */
};

static struct period around(struct period period, int64_t margin_ns)
{
    return (struct period){shifted_ns(period.from_ns, -margin_ns),
                           shifted_ns(period.to_ns, margin_ns)};
}

static struct period moment_of(const struct gc_incidental *incidental)
{
    return (struct period){incidental->place.steady_ns, incidental->place.steady_ns};
}

static void take_period(struct merging *merging, struct period period)
{
    *VECTOR_PUSH(merging->taken) = period;
    *VECTOR_PUSH(merging->near) = around(period, SAME_MOMENT_NS);
}

static void join_taken(struct merging *merging)
{
    join_periods(&merging->taken, 0);
    join_periods(&merging->near, 0);
}

/* The times that the reader's filter lets through. */
static struct period chosen_period(const struct scene *scene)
{
    const struct filter *filter = scene->coverage.filter;
    return filter ? common_period(period_within(filter->wall), period_within(filter->steady))
                  : ALL_TIME;
}

static void add_logs(struct merging *merging, const struct life *life)
{
    struct gc_history *history = &merging->history;
    struct log_history logs = join_logs(life);
    bool has_zone = set_log_clock(&logs, life, merging->scene->gc_traces, &merging->incidents);
    history->has_logs = history->counts_kickoffs = true;
    history->has_local_times = !has_zone && logs.pauses.count > 0;
    history->heap_limit = logs.heap_limit;
    history->start_ns = logs.start_ns;
    history->unfinished_pauses = logs.unfinished_pauses;

    struct period chosen = chosen_period(merging->scene);
    for (size_t i = 0; i < logs.pauses.count; i++) {
        if (period_holds(chosen, logs.pauses.items[i].start.steady_ns))
            *VECTOR_PUSH(history->pauses) = logs.pauses.items[i];
    }
    for (size_t i = 0; i < logs.incidentals.count; i++) {
        if (period_holds(chosen, logs.incidentals.items[i].place.steady_ns))
            *VECTOR_PUSH(history->incidentals) = logs.incidentals.items[i];
    }
    for (size_t i = 0; i < logs.whole.count; i++) {
        struct period period = logs.whole.items[i];
        /* The pause at either end may be shorter than what was cut off its time. */
        take_period(merging, around(period, NS_PER_MS));
        period.to_ns = shifted_ns(period.to_ns, NS_PER_MS);
        *VECTOR_PUSH(history->whole) = common_period(period, chosen);
    }
    join_taken(merging);
    log_history_free(&logs);
}

/* On the steady clock. One of several files ends when it was written, not when its JVM did. */
static int64_t end_of_trace(const struct scene *scene, const struct incident *incident)
{
    int64_t end_ns = census_process(&scene->census, incident->process)->last_ns;
    if (incident->process->jvm_file_count < 2 || !incident->has_time || end_ns < incident->time_ns)
        return end_ns;
    int64_t last_ns = gc_trace_of(scene->gc_traces, incident)->last_ns;
    return last_ns > incident->time_ns ? last_ns : incident->time_ns;
}

static void add_dumps(struct merging *merging, const struct incident *incident)
{
    const period_list *dumps = &gc_trace_of(merging->scene->gc_traces, incident)->dumps;
    int64_t end_ns = end_of_trace(merging->scene, incident);
    for (size_t i = 0; i < dumps->count; i++) {
        struct period dump = dumps->items[i];
        /* A Snap may lack the start of its own dump. */
        if (dump.to_ns == INT64_MAX || elapsed_ns(dump.to_ns, end_ns) < BETWEEN_DUMPS_NS)
            dump.to_ns = end_ns;
        *VECTOR_PUSH(merging->history.dumps) = dump;
    }
}

/* What one recording holds outside pauses. Logs have every resize, and little else. */
static void add_traced_incidentals(struct merging *merging, const struct process *process)
{
    struct gc_history *history = &merging->history;
    gc_incidental_list traced = {0};
    for (size_t i = 0; i < merging->incidents.count; i++) {
        const struct incident *incident = merging->incidents.items[i];
        const struct gc_trace *trace = gc_trace_of(merging->scene->gc_traces, incident);
        if (incident->process != process)
            continue;
        for (size_t j = 0; j < trace->incidentals.count; j++) {
            struct gc_incidental incidental = trace->incidentals.items[j];
            bool may_be_logged = history->has_local_times ||
                                 periods_hold(&merging->near, incidental.place.steady_ns);
            if (!gc_is_resize(&incidental) || !may_be_logged)
                *VECTOR_PUSH(traced) = incidental;
        }
        if (!history->has_local_times)
            add_dumps(merging, incident);
    }
    add_new_incidentals(&history->incidentals, &traced, !history->has_local_times);
    free(traced.items);
}

/* From its first pause on. */
static unsigned doubts_about(const struct scene *scene, const struct incident *incident,
                             const struct pause_finder *finder, size_t id)
{
    const gc_pause_list *pauses = &finder->pauses;
    struct question question = {
        .process = incident->process,
        .component = "j9mm",
        .id = id,
        .period = {pauses->count > 0 ? pauses->items[0].start.steady_ns : INT64_MIN, INT64_MAX},
        .is_of_exception_buffer = finder->is_of_exception_buffer};
    return coverage_of(&scene->coverage, &question) & DOUBTS_OF_COUNT;
}

static enum rank rank_of(const struct incident *incident, const struct gc_trace *trace,
                         enum gc_buffer buffer, unsigned doubts)
{
    if (buffer == FROM_THREADS && incident->is_snap && process_is_from_openj9(incident->process)) {
        bool is_alone = incident->process->jvm_file_count < 2 &&
                        trace->finders[FROM_EXCEPTION_BUFFER].pauses.count == 0;
        return is_alone && !doubts ? WHOLE : BY_CHANCE;
    }
    return doubts ? PARTIAL : WHOLE;
}

/* Returns whether it had a pause to add. */
static bool add_found(struct merging *merging, const struct pause_finder *finder, bool is_whole)
{
    struct gc_history *history = &merging->history;
    size_t known_pauses = history->pauses.count;
    size_t known_incidentals = history->incidentals.count;
    for (size_t i = 0; i < finder->pauses.count; i++) {
        const struct gc_pause *pause = &finder->pauses.items[i];
        if (!periods_hold(&merging->taken,
                          shifted_ns(pause->start.steady_ns, pause->length_ns / 2)))
            *VECTOR_PUSH(history->pauses) = *pause;
    }
    for (size_t i = 0; i < finder->incidentals.count; i++) {
        const struct gc_incidental *incidental = &finder->incidentals.items[i];
        if (!periods_hold(&merging->near, incidental->place.steady_ns))
            *VECTOR_PUSH(history->incidentals) = *incidental;
    }
    for (size_t i = known_pauses; !is_whole && i < history->pauses.count; i++)
        take_period(merging, gc_pause_period(&history->pauses.items[i]));
    for (size_t i = known_incidentals; i < history->incidentals.count; i++) {
        if (history->incidentals.items[i].what == GC_KICKED_OFF)
            *VECTOR_PUSH(merging->near) =
                around(moment_of(&history->incidentals.items[i]), SAME_MOMENT_NS);
    }
    return history->pauses.count > known_pauses;
}

static void add_buffer(struct merging *merging, const struct incident *incident,
                       enum gc_buffer buffer, enum rank rank)
{
    struct gc_history *history = &merging->history;
    const struct scene *scene = merging->scene;
    const struct gc_trace *trace = gc_trace_of(scene->gc_traces, incident);
    const struct pause_finder *finder = &trace->finders[buffer];
    if (!finder->has_events)
        return;
    size_t main_id = finder->opener ? finder->opener->id : gc_watches[0].id;
    unsigned doubts = doubts_about(scene, incident, finder, main_id);
    if (rank_of(incident, trace, buffer, doubts) != rank)
        return;
    if (history->has_local_times) {
        history->has_unused_traces |= finder->pauses.count > 0;
        return;
    }
    if (!(doubts_about(scene, incident, finder, KICKOFF_ID) & DOUBTS_NOT_ALWAYS_ON))
        history->counts_kickoffs = true;
    if (add_found(merging, finder, rank == WHOLE) && rank != WHOLE)
        history->doubts |= doubts ? doubts : DOUBT_OVERWRITTEN;

    int64_t end_ns = end_of_trace(scene, incident);
    if (finder->now.has_pause) {
        end_ns = finder->now.pause.start.steady_ns;
        history->ends_in_pause |= !periods_hold(&merging->taken, shifted_ns(end_ns, NS_PER_MS));
    }
    if (rank == WHOLE && finder->pauses.count > 0) {
        struct period period = {finder->pauses.items[0].start.steady_ns, end_ns};
        take_period(merging, period);
        *VECTOR_PUSH(history->whole) = period;
    }
    history->end_ns = end_ns > history->end_ns ? end_ns : history->end_ns;
    join_taken(merging);
}

static void add_traced_pauses(struct merging *merging)
{
    struct gc_history *history = &merging->history;
    for (enum rank rank = WHOLE; rank < RANK_COUNT; rank++) {
        if (rank == BY_CHANCE && history->pauses.count > 0)
            break;
        for (size_t i = 0; i < merging->incidents.count; i++) {
            add_buffer(merging, merging->incidents.items[i], FROM_THREADS, rank);
            add_buffer(merging, merging->incidents.items[i], FROM_EXCEPTION_BUFFER, rank);
        }
    }
    for (size_t i = 0; i < merging->incidents.count && !history->has_logs; i++) {
        const struct gc_trace *trace =
            gc_trace_of(merging->scene->gc_traces, merging->incidents.items[i]);
        if (trace->finders[FROM_THREADS].pauses.count > history->pauses.count)
            history->stray_pauses = &trace->finders[FROM_THREADS].pauses;
    }
}

/* An idle thread's buffer can go back hours further than the pauses do. */
static void mark_strays(struct gc_history *history)
{
    const period_list *whole = &history->whole;
    if (whole->count == 0 || history->has_local_times)
        return;
    for (size_t i = 0; i < history->incidentals.count; i++) {
        struct gc_incidental *incidental = &history->incidentals.items[i];
        int64_t time_ns = incidental->place.steady_ns;
        incidental->is_stray = incidental->is_from_snap && !periods_hold(whole, time_ns) &&
                               time_ns < whole->items[whole->count - 1].from_ns;
    }
}

struct gc_history gc_history_of(const struct scene *scene, const struct life *life)
{
    struct merging merging = {.scene = scene};
    struct gc_history *history = &merging.history;
    for (size_t i = 0; i < scene->incidents.all.count; i++) {
        const struct incident *incident = scene->incidents.all.items[i];
        if (incident->life == life && incident->process)
            *VECTOR_PUSH(merging.incidents) = incident;
    }
    if (life->gc_logs.count > 0)
        add_logs(&merging, life);
    if (life->processes.count > 0 && !history->has_local_times)
        history->start_ns = life->processes.items[0]->summary.start_ns;
    for (size_t i = 0; i < life->processes.count; i++)
        add_traced_incidentals(&merging, life->processes.items[i]);
    join_periods(&history->dumps, BETWEEN_DUMPS_NS);
    add_traced_pauses(&merging);
    VECTOR_SORT(history->pauses, by_gc_place);
    VECTOR_SORT(history->incidentals, by_gc_place);
    drop_sizeless_copies(&history->incidentals);
    join_periods(&history->whole, 0);
    mark_strays(history);
    free(merging.incidents.items);
    free(merging.taken.items);
    free(merging.near.items);
    return *history;
}

void gc_history_free(struct gc_history *history)
{
    free(history->pauses.items);
    free(history->incidentals.items);
    free(history->whole.items);
    free(history->dumps.items);
}
