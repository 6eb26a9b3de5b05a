#include "reader/merge.h"

#include <stdlib.h>

/* With more strands than this, one that was opened too early gives up its buffers until it is due.
 */
enum {
    EAGER_STRAND_LIMIT = 128
};

struct source {
    struct event event;
    struct stretch stretch;
    void *reader; /* null while dormant */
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
    struct heap *current; /* the queue whose first event was the last one given */
    enum tie_rule tie_rule;
    int64_t moves;
};

static inline bool precedes(const struct entry *a, const struct entry *b)
{
    if (__builtin_expect(a->time_ns != b->time_ns, 1))
        return a->time_ns < b->time_ns;
    if (a->source->event.ticks != b->source->event.ticks)
        return a->source->event.ticks < b->source->event.ticks;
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
}

static inline bool source_advance(struct source *source)
{
    if (source->stretch.strand->type->next(source->reader, &source->event))
        return true;
    source_stop(source);
    return false;
}

/* Reads dormant sources until the first in the queue has its event. */
static void wake_first(const struct merge *merge, struct heap *queue)
{
    while (queue->count > 0 && !queue->entries[0].source->reader) {
        struct entry entry = queue->entries[0];
        struct source *source = entry.source;
        const struct stretch *stretch = &source->stretch;
        source->reader = stretch->strand->type->open(stretch->strand, stretch->first, stretch->end);
        if (!source_advance(source)) {
            drop_first(queue);
            continue;
        }
        if (merge->source_count > EAGER_STRAND_LIMIT && !source->was_woken &&
            source->event.steady_ns > entry.time_ns)
            source_stop(source);
        source->was_woken = true;
        entry.time_ns = source->event.steady_ns;
        sift_down(queue, 0, entry);
    }
}

static inline void advance_queue(struct merge *merge, struct heap *queue)
{
    struct source *source = queue->entries[0].source;
    int64_t tie = merge->tie_rule == TIES_BY_STRAND ? queue->entries[0].tie : --merge->moves;
    if (source_advance(source))
        sift_down(queue, 0, (struct entry){source->event.steady_ns, tie, source});
    else
        drop_first(queue);
    if (queue->count > 0 && !queue->entries[0].source->reader)
        wake_first(merge, queue);
}

static struct entry head_of(const struct merge *merge, const struct heap *queue)
{
    struct source *source = queue->entries[0].source;
    return (struct entry){source->event.time_ns, queue - merge->queues, source};
}

const struct event *merge_next(struct merge *merge)
{
    struct heap *queue = merge->current;
    if (queue) {
        advance_queue(merge, queue);
        if (merge->heads.count == 1 && queue->count > 0)
            return &queue->entries[0].source->event;
        if (queue->count > 0)
            sift_down(&merge->heads, 0, head_of(merge, queue));
        else
            drop_first(&merge->heads);
    }
    merge->current = merge->heads.count > 0 ? &merge->queues[merge->heads.entries[0].tie] : NULL;
    return merge->current ? &merge->heads.entries[0].source->event : NULL;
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
