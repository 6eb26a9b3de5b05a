#include "reader/tail.h"

#include <stdlib.h>

/* Events that pass. */
struct haul {
    uint64_t count;
    int64_t earliest_ns;
};

#define EMPTY_HAUL ((struct haul){0, INT64_MAX})

struct candidate {
    struct stretch *stretch;
    size_t clock;
    int64_t last_ns;
};

static void add_to_haul(struct haul *haul, uint64_t count, int64_t time_ns)
{
    haul->count += count;
    haul->earliest_ns = time_ns < haul->earliest_ns ? time_ns : haul->earliest_ns;
}

static void read_parts(struct haul *haul, struct sieve *sieve, struct stretch stretch)
{
    const struct strand_type *type = stretch.strand->type;
    void *reader = type->open(stretch.strand, stretch.first, stretch.end);
    for (struct event event = {0}; type->next(reader, &event);) {
        if (sieve_passes(sieve, &event))
            add_to_haul(haul, 1, event.steady_ns);
    }
    type->close(reader);
}

/* Keeps as many events as are wanted, or fewer where the rest lies before `floor_ns`. */
static struct haul keep_end(struct stretch *stretch, struct sieve *sieve, int64_t floor_ns)
{
    struct haul haul = EMPTY_HAUL;
    size_t first = stretch->end;
    for (size_t step = 1;
         first > stretch->first && haul.count < sieve->filter.tail && haul.earliest_ns >= floor_ns;
         step *= 2) {
        size_t end = first;
        first -= step < end - stretch->first ? step : end - stretch->first;
        read_parts(&haul, sieve, (struct stretch){stretch->strand, first, end});
    }
    stretch->first = first;
    return haul;
}

static int by_clock_then_latest(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->clock != b->clock ? COMPARE(a->clock, b->clock) : COMPARE(b->last_ns, a->last_ns);
}

/* Once enough events are known to lie after some time, no strand that ends before it matters. */
static void narrow_together(stretch_list *stretches, struct sieve *sieve)
{
    struct candidate *candidates = allocate(stretches->count, sizeof *candidates);
    for (size_t i = 0; i < stretches->count; i++) {
        struct stretch *stretch = &stretches->items[i];
        candidates[i] = (struct candidate){stretch, stretch->strand->process->clock->index,
                                           stretch_period(stretch).to_ns};
    }
    vector_sort(candidates, stretches->count, sizeof *candidates, by_clock_then_latest);
    int64_t floor_ns = INT64_MIN;
    struct haul gathered = EMPTY_HAUL;
    for (size_t i = 0; i < stretches->count; i++) {
        struct stretch *stretch = candidates[i].stretch;
        if (i > 0 && candidates[i].clock != candidates[i - 1].clock) {
            floor_ns = INT64_MIN;
            gathered = EMPTY_HAUL;
        }
        if (candidates[i].last_ns < floor_ns) {
            stretch->first = stretch->end;
            continue;
        }
        struct haul haul = keep_end(stretch, sieve, floor_ns);
        add_to_haul(&gathered, haul.count, haul.earliest_ns);
        if (gathered.count >= sieve->filter.tail) {
            floor_ns = gathered.earliest_ns > floor_ns ? gathered.earliest_ns : floor_ns;
            gathered = EMPTY_HAUL;
        }
    }
    free(candidates);
}

void narrow_to_tail(stretch_list *stretches, struct sieve *sieve)
{
    if (!sieve->filter.tail_is_per_thread) {
        narrow_together(stretches, sieve);
        return;
    }
    for (size_t i = 0; i < stretches->count; i++) {
        if (!stretches->items[i].strand->is_shared)
            keep_end(&stretches->items[i], sieve, INT64_MIN);
    }
}
