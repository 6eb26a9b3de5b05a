#include "reader/cursor.h"

#include "reader/tail.h"

#include <stdlib.h>

struct cursor {
    struct trace *trace;
    struct sieve sieve;
    struct merge *merge;
    struct event_run passed; /* and not yet given */
    bool is_counting_down;
    VECTOR(uint64_t) remaining; /* for a tail: by thread, or all in the first */
};

static uint64_t *remaining_for(struct cursor *cursor, const struct event *event)
{
    return VECTOR_AT(cursor->remaining,
                     cursor->sieve.filter.tail_is_per_thread ? event_thread(event)->index : 0);
}

static size_t keep_tail(struct cursor *cursor, struct event_run run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run.count; i++) {
        if ((*remaining_for(cursor, run.events[i]))-- <= cursor->sieve.filter.tail)
            run.events[kept++] = run.events[i];
    }
    return kept;
}

static struct event_run next_passing(struct cursor *cursor)
{
    for (;;) {
        struct event_run run = merge_next(cursor->merge);
        if (run.count == 0)
            return run;
        if (!cursor->sieve.passes_all)
            run.count = sieve_keep(&cursor->sieve, run.events, run.count);
        if (cursor->is_counting_down)
            run.count = keep_tail(cursor, run);
        if (run.count > 0)
            return run;
    }
}

struct event_run cursor_peek(struct cursor *cursor)
{
    if (cursor->passed.count == 0)
        cursor->passed = next_passing(cursor);
    return cursor->passed;
}

void cursor_skip(struct cursor *cursor, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct tracepoint *tracepoint = cursor->passed.events[i]->tracepoint;
        if (tracepoint && !tracepoint->definition)
            tracepoint->component->lacks_definitions = true;
    }
    cursor->passed.events += count;
    cursor->passed.count -= count;
}

const struct event *cursor_next(struct cursor *cursor)
{
    struct event_run run = cursor_peek(cursor);
    if (run.count == 0)
        return NULL;
    cursor_skip(cursor, 1);
    return run.events[0];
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
    for (struct event_run run; (run = next_passing(cursor)).count > 0;) {
        for (size_t i = 0; i < run.count; i++)
            ++*remaining_for(cursor, run.events[i]);
    }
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
