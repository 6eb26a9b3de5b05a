#include "reader/merge.h"

#include <stdlib.h>

enum {
    /* With more strands, one that was opened too early gives up its buffers until it is due. */
    EAGER_STRAND_LIMIT = 128,
    /* How many events a source decodes at once, and how many if there are more strands. */
    LONG_RUN = 128,
    SHORT_RUN = 8,
    MERGED_LIMIT = 4 * LONG_RUN
};

struct source {
    const struct event *next; /* decoded, and not yet given */
    const struct event *end;
    struct event *buffer;
    struct stretch stretch;
    void *reader;   /* null while dormant */
    uint64_t ticks; /* of its next event, or the last that it had */
    bool was_woken;
};

struct entry {
    int64_t time_ns;
    int64_t tie; /* the lower goes first */
    struct source *source;
};

struct heap {
    struct entry *entries;
    size_t count;
};

struct merge {
    struct source *sources;
    size_t source_count;
    struct heap *queues; /* one for each clock; a dormant source is in it by a time that is no later
                            than its own */
    struct heap heads;   /* each queue's first source, by wall time; the tie is the queue's index */
    struct heap *current; /* the queue whose first source gave the last event */
    enum tie_rule tie_rule;
    int64_t moves;
    const struct event *merged[MERGED_LIMIT];
};

static inline bool precedes(const struct entry *a, const struct entry *b)
{
    if (__builtin_expect(a->time_ns != b->time_ns, 1))
        return a->time_ns < b->time_ns;
    if (a->source->ticks != b->source->ticks)
        return a->source->ticks < b->source->ticks;
    return a->tie < b->tie;
}

static inline void sift_down(struct heap *heap, size_t place, struct entry entry)
{
    struct entry *entries = heap->entries;
    size_t count = heap->count;
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && precedes(&entries[child + 1], &entries[child]);
        if (!precedes(&entries[child], &entry))
            break;
        entries[place] = entries[child];
    }
    entries[place] = entry;
}

static void drop_first(struct heap *heap)
{
    heap->count--;
    sift_down(heap, 0, heap->entries[heap->count]);
}

static void put_in_order(struct heap *heap)
{
    for (size_t i = heap->count / 2; i-- > 0;)
        sift_down(heap, i, heap->entries[i]);
}

static void source_stop(struct source *source)
{
    if (source->reader)
        source->stretch.strand->type->close(source->reader);
    source->reader = NULL;
    free(source->buffer);
    source->buffer = NULL;
    source->next = source->end = NULL;
}

static bool source_refill(const struct merge *merge, struct source *source)
{
    const struct strand_type *type = source->stretch.strand->type;
    size_t room = merge->source_count > EAGER_STRAND_LIMIT ? SHORT_RUN : LONG_RUN;
    if (!source->buffer)
        source->buffer = allocate(room, sizeof *source->buffer);
    struct event *events = source->buffer;
    if (!type->next(source->reader, events)) {
        source_stop(source);
        return false;
    }
    size_t count = events->tracepoint ? 1 + type->more(source->reader, events + 1, room - 1) : 1;
    source->next = events;
    source->end = events + count;
    return true;
}

/* False if it has no more events. */
static inline bool source_advance(const struct merge *merge, struct source *source)
{
    if (source->next == source->end && !source_refill(merge, source))
        return false;
    source->ticks = source->next->ticks;
    return true;
}

/* Reads dormant sources until the first in the queue has its event. */
static void wake_first(const struct merge *merge, struct heap *queue)
{
    while (queue->count > 0 && !queue->entries[0].source->reader) {
        struct entry entry = queue->entries[0];
        struct source *source = entry.source;
        const struct stretch *stretch = &source->stretch;
        source->reader = stretch->strand->type->open(stretch->strand, stretch->first, stretch->end);
        if (!source_advance(merge, source)) {
            drop_first(queue);
            continue;
        }
        int64_t due_ns = source->next->steady_ns;
        if (merge->source_count > EAGER_STRAND_LIMIT && !source->was_woken &&
            due_ns > entry.time_ns)
            source_stop(source);
        source->was_woken = true;
        entry.time_ns = due_ns;
        sift_down(queue, 0, entry);
    }
}

static inline void advance_queue(struct merge *merge, struct heap *queue)
{
    struct source *source = queue->entries[0].source;
    int64_t tie = merge->tie_rule == TIES_BY_STRAND ? queue->entries[0].tie : --merge->moves;
    if (source_advance(merge, source))
        sift_down(queue, 0, (struct entry){source->next->steady_ns, tie, source});
    else
        drop_first(queue);
    if (queue->count > 0 && !queue->entries[0].source->reader)
        wake_first(merge, queue);
}

static struct entry head_of(const struct merge *merge, const struct heap *queue)
{
    struct source *source = queue->entries[0].source;
    return (struct entry){source->next->time_ns, queue - merge->queues, source};
}

/* Finds the queue whose first source has the next event. Null at the end. */
static inline struct heap *advance(struct merge *merge)
{
    struct heap *queue = merge->current;
    if (queue) {
        advance_queue(merge, queue);
        if (merge->heads.count == 1 && queue->count > 0)
            return queue;
        if (queue->count > 0)
            sift_down(&merge->heads, 0, head_of(merge, queue));
        else
            drop_first(&merge->heads);
    }
    merge->current = merge->heads.count > 0 ? &merge->queues[merge->heads.entries[0].tie] : NULL;
    return merge->current;
}

static inline int64_t time_at(const struct heap *heap, size_t place)
{
    return place < heap->count ? heap->entries[place].time_ns : INT64_MAX;
}

static inline int64_t earlier_of(int64_t a_ns, int64_t b_ns)
{
    return a_ns < b_ns ? a_ns : b_ns;
}

static inline int64_t earliest_below(const struct heap *heap, size_t place)
{
    return earlier_of(time_at(heap, 2 * place + 1), time_at(heap, 2 * place + 2));
}

/* The first source's events, for as long as the heaps are sure to choose it again. */
static inline const struct event **
take_from_first(const struct merge *merge, const struct heap *queue, const struct event **out)
{
    struct source *source = queue->entries[0].source;
    int64_t steady_limit = earliest_below(queue, 0);
    int64_t wall_limit = earliest_below(&merge->heads, 0);
    const struct event *next = source->next;
    do
        *out++ = next++;
    while (next < source->end && next->steady_ns < steady_limit && next->time_ns < wall_limit);
    source->next = next;
    return out;
}

/*
 * Two threads that ran side by side take turns in a way that no branch predictor can follow, so
 * this merges the first source and the one at `place` without a branch. It leaves ties to the heap.
 */
static const struct event **take_from_two(struct heap *queue, size_t place,
                                          const struct event **out)
{
    struct entry *entries = queue->entries;
    int64_t limit = earlier_of(time_at(queue, 3 - place), earliest_below(queue, place));
    const struct event *a = entries[0].source->next;
    const struct event *b = entries[place].source->next;
    const struct event *a_end = entries[0].source->end;
    const struct event *b_end = entries[place].source->end;
    size_t is_b = 0;
    *out++ = a++;
    while (a < a_end && b < b_end && a->steady_ns != b->steady_ns &&
           earlier_of(a->steady_ns, b->steady_ns) < limit) {
        is_b = b->steady_ns < a->steady_ns;
        *out++ = is_b ? b : a;
        a += 1 - is_b;
        b += is_b;
    }
    entries[0].source->next = a;
    entries[place].source->next = b;
    /* The one that moved last goes to the top, where the next step looks for it. */
    struct entry other = entries[is_b ? 0 : place];
    entries[0] = entries[is_b ? place : 0];
    other.time_ns = other.source->next->steady_ns;
    other.source->ticks = other.source->next->ticks;
    sift_down(queue, place, other);
    return out;
}

static inline const struct event **take_some(const struct merge *merge, struct heap *queue,
                                             const struct event **out)
{
    size_t second = time_at(queue, 2) < time_at(queue, 1) ? 2 : 1;
    const struct source *first = queue->entries[0].source;
    bool take_turns = queue->count > 1 && merge->heads.count == 1 &&
                      merge->tie_rule == TIES_BY_STRAND && queue->entries[second].source->reader &&
                      queue->entries[second].time_ns < first->end[-1].steady_ns;
    return take_turns ? take_from_two(queue, second, out) : take_from_first(merge, queue, out);
}

struct event_run merge_next(struct merge *merge)
{
    const struct event **out = merge->merged;
    for (struct heap *queue; (queue = advance(merge));) {
        out = take_some(merge, queue, out);
        /* A source that reads on may overwrite the events that it has given. */
        const struct source *source = queue->entries[0].source;
        if (source->next == source->end || out - merge->merged > MERGED_LIMIT - 2 * LONG_RUN)
            break;
    }
    return (struct event_run){merge->merged, (size_t)(out - merge->merged)};
}

static struct heap *queue_of(const struct merge *merge, const struct stretch *stretch)
{
    return &merge->queues[stretch->strand->process->clock->index];
}

struct merge *merge_open(const struct model *model, const struct stretch *stretches, size_t count,
                         enum tie_rule tie_rule)
{
    size_t clocks = model->clocks.count;
    struct merge *merge = allocate(1, sizeof *merge);
    merge->sources = allocate(count, sizeof *merge->sources);
    merge->source_count = count;
    merge->tie_rule = tie_rule;
    merge->queues = allocate(clocks, sizeof *merge->queues);
    merge->heads.entries = allocate(clocks + count, sizeof *merge->heads.entries);

    /* The queues' entries follow those of the heads. */
    for (size_t i = 0; i < count; i++)
        queue_of(merge, &stretches[i])->count++;
    struct entry *unused = merge->heads.entries + clocks;
    for (struct heap *queue = merge->queues; queue < merge->queues + clocks; queue++) {
        queue->entries = unused;
        unused += queue->count;
        queue->count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        struct heap *queue = queue_of(merge, &stretches[i]);
        merge->sources[i].stretch = stretches[i];
        queue->entries[queue->count++] =
            (struct entry){stretch_period(&stretches[i]).from_ns, (int64_t)i, &merge->sources[i]};
    }
    for (struct heap *queue = merge->queues; queue < merge->queues + clocks; queue++) {
        put_in_order(queue);
        wake_first(merge, queue);
        if (queue->count > 0)
            merge->heads.entries[merge->heads.count++] = head_of(merge, queue);
    }
    put_in_order(&merge->heads);
    return merge;
}

void merge_close(struct merge *merge)
{
    if (!merge)
        return;
    for (size_t i = 0; i < merge->source_count; i++)
        source_stop(&merge->sources[i]);
    free(merge->sources);
    free(merge->queues);
    free(merge->heads.entries);
    free(merge);
}
