#include "reports/gc/incidentals.h"

/* An allocation fails in the log when its pause ends, and in the trace when its thread goes on. */
#define SAME_EVENT_NS NS_PER_SECOND

static int by_kind_and_size(const void *left, const void *right)
{
    const struct gc_incidental *a = left;
    const struct gc_incidental *b = right;
    int order = COMPARE(a->what, b->what);
    return order ? order : COMPARE(a->amount, b->amount);
}

static int by_kind_size_and_time(const void *left, const void *right)
{
    int order = by_kind_and_size(left, right);
    return order ? order : by_gc_place(left, right);
}

/* 0 if they are one event. Without a common clock, the same size must do. */
static int order_of(const struct gc_incidental *known, const struct gc_incidental *traced,
                    bool share_clock)
{
    int order = by_kind_and_size(known, traced);
    int64_t after_ns = elapsed_ns(traced->place.steady_ns, known->place.steady_ns);
    if (order || !share_clock)
        return order;
    return (after_ns > SAME_EVENT_NS) - (after_ns < -SAME_EVENT_NS);
}

void add_new_incidentals(gc_incidental_list *all, gc_incidental_list *traced, bool share_clock)
{
    if (traced->count == 0)
        return;
    VECTOR_SORT(*all, by_kind_size_and_time);
    VECTOR_SORT(*traced, by_kind_size_and_time);
    size_t count = all->count;
    size_t next = 0;
    for (size_t i = 0; i < traced->count; i++) {
        const struct gc_incidental *incidental = &traced->items[i];
        while (next < count && order_of(&all->items[next], incidental, share_clock) < 0)
            next++;
        if (next < count && order_of(&all->items[next], incidental, share_clock) == 0)
            all->items[next++].name = incidental->name;
        else
            *VECTOR_PUSH(*all) = *incidental;
    }
}

/* `next` is the first that may still be a copy of one. */
static bool has_sized_copy(const gc_incidental_list *all, size_t index, size_t *next)
{
    int64_t time_ns = all->items[index].place.steady_ns;
    for (; *next < all->count; ++*next) {
        const struct gc_incidental *other = &all->items[*next];
        int64_t after_ns = elapsed_ns(time_ns, other->place.steady_ns);
        if (after_ns > SAME_EVENT_NS)
            return false;
        if (other->what == GC_FAILED_TO_ALLOCATE && after_ns >= -SAME_EVENT_NS) {
            ++*next;
            return true;
        }
    }
    return false;
}

void drop_sizeless_copies(gc_incidental_list *all)
{
    gc_incidental_list kept = {0};
    size_t next = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].what != GC_RAN_OUT || !has_sized_copy(all, i, &next))
            *VECTOR_PUSH(kept) = all->items[i];
    }
    free(all->items);
    *all = kept;
}
