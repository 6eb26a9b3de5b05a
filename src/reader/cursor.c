#include "reader/cursor.h"

#include "reader/merge.h"
#include "reader/tail.h"

#include <stdlib.h>

struct cursor {
    struct trace *trace;
    struct sieve sieve;
    struct merge *merge;
    bool is_counting_down;
    VECTOR(uint64_t) remaining; /* for a tail: by thread, or all in the first */
};

static uint64_t *remaining_for(struct cursor *cursor, const struct event *event)
{
    return VECTOR_AT(cursor->remaining,
                     cursor->sieve.filter.tail_is_per_thread ? event_thread(event)->index : 0);
}

static inline const struct event *next_passing(struct cursor *cursor)
{
    const struct event *event;
    do
        event = merge_next(cursor->merge);
    while (event && !cursor->sieve.passes_all && !sieve_passes(&cursor->sieve, event));
    return event;
}

const struct event *cursor_next(struct cursor *cursor)
{
    for (const struct event *event; (event = next_passing(cursor));) {
        if (cursor->is_counting_down &&
            (*remaining_for(cursor, event))-- > cursor->sieve.filter.tail)
            continue;
        if (event->tracepoint && !event->tracepoint->definition)
            event->tracepoint->component->lacks_definitions = true;
        return event;
    }
    return NULL;
}

static void drop_empty(stretch_list *stretches)
{
    size_t kept = 0;
    for (size_t i = 0; i < stretches->count; i++) {
        if (stretches->items[i].first < stretches->items[i].end)
            stretches->items[kept++] = stretches->items[i];
    }
    stretches->count = kept;
}

static void count_candidates(struct cursor *cursor, const stretch_list *stretches)
{
    cursor->merge = merge_open(&cursor->trace->model, stretches->items, stretches->count,
                               cursor->sieve.filter.tie_rule);
    for (const struct event *event; (event = next_passing(cursor));)
        ++*remaining_for(cursor, event);
    merge_close(cursor->merge);
    cursor->is_counting_down = true;
}

struct cursor *cursor_open(struct trace *trace, const struct filter *filter)
{
    struct model *model = &trace->model;
    struct cursor *cursor = allocate(1, sizeof *cursor);
    cursor->trace = trace;
    cursor->sieve = sieve_for(filter ? filter : &(struct filter){0});
    stretch_list stretches = {0};
    for (size_t i = 0; i < model->strands.count; i++) {
        struct stretch stretch = sieve_narrow(&cursor->sieve, model->strands.items[i]);
        if (stretch.first < stretch.end)
            VECTOR_APPEND(stretches, stretch);
    }
    if (cursor->sieve.filter.has_tail) {
        narrow_to_tail(&stretches, &cursor->sieve);
        drop_empty(&stretches);
        count_candidates(cursor, &stretches);
    }
    trace->log.bytes_read = 0;
    cursor->merge =
        merge_open(model, stretches.items, stretches.count, cursor->sieve.filter.tie_rule);
    free(stretches.items);
    return cursor;
}

void cursor_close(struct cursor *cursor)
{
    if (!cursor)
        return;
    merge_close(cursor->merge);
    progress_erase(&cursor->trace->log);
    sieve_free(&cursor->sieve);
    free(cursor->remaining.items);
    free(cursor);
}
