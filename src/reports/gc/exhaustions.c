#include "reports/gc/exhaustions.h"

static double largest_heap(const struct gc_history *history)
{
    double size = history->heap_limit;
    for (size_t i = 0; i < history->pauses.count; i++)
        size = fmax(size, history->pauses.items[i].after.total);
    return size;
}

/* However close in time, a large request and one of another size may fail for different reasons. */
static bool belongs_to(const struct exhaustion *last, const struct exhaustion *next, double large)
{
    double less = fmin(bytes_wanted(last), bytes_wanted(next));
    double more = fmax(bytes_wanted(last), bytes_wanted(next));
    return last->is_placed == next->is_placed &&
           elapsed_ns(last->last_ns, next->last_ns) <= ONE_EXHAUSTION_NS &&
           (less == 0 || less == more || more < large);
}

exhaustion_list exhaustions_of(const struct gc_history *history)
{
    exhaustion_list all = {0};
    double size = largest_heap(history);
    double large = size > 0 ? LARGE_REQUEST * size : INFINITY;
    for (size_t i = 0; i < history->incidentals.count; i++) {
        const struct gc_incidental *failure = &history->incidentals.items[i];
        if (!gc_is_failure(failure))
            continue;
        struct exhaustion next = {.start = failure->place,
                                  .last_ns = failure->place.steady_ns,
                                  .refusal = gc_is_refusal(failure) ? failure : NULL,
                                  .is_placed = failure->place.line || !history->has_local_times};
        struct exhaustion *last = all.count > 0 ? &all.items[all.count - 1] : NULL;
        if (!last || !belongs_to(last, &next, large)) {
            *VECTOR_PUSH(all) = next;
            continue;
        }
        last->last_ns = next.last_ns;
        if (next.refusal && bytes_wanted(last) == 0)
            last->refusal = next.refusal;
    }
    return all;
}
