#include "reports/waits/native_events.h"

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

void add_wait_event(struct event_totals *totals, const struct event *event,
                    const struct arguments *arguments)
{
    enum wait_kind kind = kind_named(arguments->values[0].text);
    if (kind == WAIT_NONE)
        return;
    uint64_t length_ns = arguments->values[1].bits;
    struct wait_total *sums = &find_total(totals, event, kind, arguments->stack)->sums;
    sums->count++;
    sums->total_ns += length_ns;
    sums->max_ns = length_ns > sums->max_ns ? length_ns : sums->max_ns;
}

void event_totals_free(struct event_totals *totals)
{
    HASH_CLEAR(hh, totals->all);
    arena_free(&totals->arena);
}
