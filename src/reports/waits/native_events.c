#include "reports/waits/native_events.h"

#include "analysis/tracepoint_ids.h"
#include "reports/waits/wait_filter.h"

const struct watch ends_of_waits[] = {
    {"probe_wait", WAIT_ENDS, 0, "sn"}, {"probe_wait", WAIT_CALL_RETURNS, 0, "sn"}, {0}};

static enum wait_kind kind_named(struct slice name)
{
    for (enum wait_kind kind = WAIT_MUTEX; kind < WAIT_KIND_COUNT; kind++) {
        if (slice_equals(name, slice_of(wait_kind_name(kind))))
            return kind;
    }
    return WAIT_NONE;
}

static struct event_total *find_total(struct event_totals *totals, const struct event *event,
                                      enum wait_kind kind, struct slice words)
{
    const struct process *process = event_process(event);
    struct sink key = sink_growing();
    sink_put(&key, words);
    sink_bytes(&key, &process->index, sizeof process->index);
    sink_bytes(&key, &kind, sizeof kind);
    struct event_total *total;
    HASH_FIND(hh, totals->all, key.begin, sink_size(&key), total);
    if (!total) {
        const char *kept = arena_copy(&totals->arena, sink_slice(&key));
        int64_t stored_ns = stored_time(event);
        total = arena_allocate(&totals->arena, sizeof *total);
        *total = (struct event_total){
            .process = process, .kind = kind, .stack = {stored_ns, {kept, words.size}}};
        HASH_ADD_KEYPTR(hh, totals->all, kept, sink_size(&key), total);
    }
    sink_free(&key);
    return total;
}

void add_wait_event(struct event_totals *totals, const struct filter *filter,
                    const struct event *event, const struct arguments *arguments)
{
    enum wait_kind kind = kind_named(arguments->values[0].text);
    int64_t kept_ns =
        length_in_window(filter, (struct event_times){event->time_ns, event->steady_ns},
                         (int64_t)arguments->values[1].bits);
    if (kind == WAIT_NONE || kept_ns < 0)
        return;
    uint64_t length_ns = (uint64_t)kept_ns;
    struct wait_total *sums = &find_total(totals, event, kind, arguments->stack)->sums;
    sums->count++;
    sums->total_ns += length_ns;
    sums->max_ns = length_ns > sums->max_ns ? length_ns : sums->max_ns;
}

static bool ends_wait(const struct tracepoint *tracepoint, const void *unused)
{
    (void)unused;
    const struct watch *watch = find_watch(ends_of_waits, tracepoint);
    return watch && watch_fits(watch, tracepoint);
}

/* A call such as read has no event but its last, so only later events show that it was waiting. */
void add_waits_past_window(struct event_totals *totals, const struct filter *filter,
                           struct trace *trace)
{
    if (!filter->wall.has_to && !filter->steady.has_to)
        return;
    struct filter later = {
        .threads = filter->threads, .selection = filter->selection, .wants = ends_wait};
    if (filter->wall.has_to)
        later.wall =
            (struct time_limits){.has_from = true, .from_ns = shifted_ns(filter->wall.to_ns, 1)};
    else
        later.steady =
            (struct time_limits){.has_from = true, .from_ns = shifted_ns(filter->steady.to_ns, 1)};
    struct cursor *cursor = cursor_open(trace, &later);
    for (const struct event *event; (event = cursor_next(cursor));) {
        struct arguments arguments;
        if (event->tracepoint && event_decode(event, &arguments))
            add_wait_event(totals, filter, event, &arguments);
    }
    cursor_close(cursor);
}

void event_totals_free(struct event_totals *totals)
{
    HASH_CLEAR(hh, totals->all);
    arena_free(&totals->arena);
}
