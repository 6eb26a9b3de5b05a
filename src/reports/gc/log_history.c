#include "reports/gc/log_history.h"

enum {
    /* The entry that opens a rotated file takes a number too. */
    WIDEST_ID_STEP = 2
};

struct joining {
    struct log_history history;
    uint64_t last_id;
    uint64_t last_pause_id;
    uint64_t last_incidental_id;
    bool is_after_gap;
};

/* The JVM measures the interval between pauses on a clock that knows no summer time. */
static int64_t zone_change_between(const struct gc_pause *before, const struct gc_pause *pause)
{
    int64_t jump_ns = pause->start.time_ns - before->start.time_ns - pause->interval_ns;
    int64_t change_ns = nearest_zone_ns(jump_ns);
    bool is_usual = llabs(change_ns) == 2 * ZONE_STEP_NS || llabs(change_ns) == 4 * ZONE_STEP_NS;
    bool is_exact = llabs(jump_ns - change_ns) < NS_PER_SECOND;
    return pause->interval_ns > 0 && is_usual && is_exact ? change_ns : 0;
}

static void add_pause(struct joining *joining, struct gc_pause pause)
{
    struct log_history *history = &joining->history;
    gc_pause_list *pauses = &history->pauses;
    if (pauses->count > 0 && !joining->is_after_gap)
        history->zone_change_ns += zone_change_between(&pauses->items[pauses->count - 1], &pause);
    pause.start.steady_ns = elapsed_ns(history->zone_change_ns, pause.start.steady_ns);
    *VECTOR_PUSH(*pauses) = pause;
    joining->is_after_gap = false;
}

/* Adds those from `next` on that are numbered up to the limit. Returns where it stopped. */
static size_t add_incidentals(struct joining *joining, const struct gc_log *log, size_t next,
                              uint64_t id_limit)
{
    struct log_history *history = &joining->history;
    for (; next < log->incidentals.count; next++) {
        struct gc_incidental incidental = log->incidentals.items[next];
        if (incidental.place.id > id_limit)
            break;
        incidental.place.steady_ns =
            elapsed_ns(history->zone_change_ns, incidental.place.steady_ns);
        if (incidental.place.id > joining->last_incidental_id)
            *VECTOR_PUSH(history->incidentals) = incidental;
    }
    return next;
}

/* Entries are numbered through the JVM's life, so the numbers tell what another file has given. */
static void add_entries(struct joining *joining, const struct gc_log *log)
{
    struct log_history *history = &joining->history;
    size_t next_incidental = 0;
    uint64_t known_id = joining->last_pause_id;
    for (size_t i = 0; i < log->pauses.count; i++) {
        const struct gc_pause *pause = &log->pauses.items[i];
        if (pause->start.id <= known_id)
            continue;
        add_pause(joining, *pause);
        joining->last_pause_id = pause->start.id;
        next_incidental = add_incidentals(joining, log, next_incidental, pause->start.id);
    }
    add_incidentals(joining, log, next_incidental, UINT64_MAX);
    if (history->incidentals.count > 0)
        joining->last_incidental_id =
            history->incidentals.items[history->incidentals.count - 1].place.id;
}

static void add_log(struct joining *joining, const struct gc_log *log)
{
    struct log_history *history = &joining->history;
    history->heap_limit = fmax(history->heap_limit, log->heap_limit);
    if (log->has_start)
        history->start_ns = log->local_first_ns;
    if (log->first_event_id == 0 || log->last_id <= joining->last_id)
        return;
    if (history->whole.count == 0 || log->first_event_id > joining->last_id + WIDEST_ID_STEP) {
        joining->is_after_gap = true;
        VECTOR_PUSH(history->whole)->from_ns =
            elapsed_ns(history->zone_change_ns, log->local_whole.from_ns);
    } else if (history->unfinished_pauses > 0) {
        /* The pause that the last file was cut in is finished in this one. */
        history->unfinished_pauses--;
    }
    add_entries(joining, log);
    history->whole.items[history->whole.count - 1].to_ns =
        elapsed_ns(history->zone_change_ns, log->local_whole.to_ns);
    history->unfinished_pauses += log->unfinished_pauses;
    joining->last_id = log->last_id;
}

static int by_first_id(const void *left, const void *right)
{
    const struct gc_log *a = *(const struct gc_log *const *)left;
    const struct gc_log *b = *(const struct gc_log *const *)right;
    int order = COMPARE(a->first_event_id, b->first_event_id);
    order = order ? order : COMPARE(b->last_id, a->last_id);
    return order ? order : COMPARE(a->file, b->file);
}

struct log_history join_logs(const struct life *life)
{
    VECTOR(const struct gc_log *) logs = {0};
    for (size_t i = 0; i < life->gc_logs.count; i++)
        *VECTOR_PUSH(logs) = life->gc_logs.items[i];
    VECTOR_SORT(logs, by_first_id);
    struct joining joining = {0};
    for (size_t i = 0; i < logs.count; i++)
        add_log(&joining, logs.items[i]);
    free(logs.items);
    return joining.history;
}

void log_history_free(struct log_history *logs)
{
    free(logs->pauses.items);
    free(logs->incidentals.items);
    free(logs->whole.items);
}
