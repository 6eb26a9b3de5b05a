#include "reports/memory/climbs.h"

/* Noise sets ever fewer records: on average 0.7 in the second half of any stretch of time. */
enum {
    STEADY_HIGHS = 5
};

void note_rise(struct heap_row *row, struct heap_climb *climb, int64_t steady_ns)
{
    if (heap_row_is_past_step(row))
        heap_row_take_step(row, steady_ns);
    if (climb_is_changed_by(climb, row->bytes))
        climb_note(climb, row->bytes, steady_ns);
}

int late_highs(const struct heap_climb *climb)
{
    uint64_t middle = climb_length_ns(climb) / 2 >> climb_slice_shift(climb);
    return __builtin_popcount(climb->slices >> middle >> 1);
}

bool is_steady(const struct heap_climb *climb)
{
    return late_highs(climb) >= STEADY_HIGHS;
}

/* A burst is steady too, on its own small scale, so length counts as well as lateness. */
static double weight_of(const struct heap_climb *climb)
{
    return (double)climb->until_ns + (is_steady(climb) ? (double)climb_length_ns(climb) / 4 : 0);
}

void choose_climb(struct heap_climb *chosen, const struct heap_climb *other)
{
    if (other->highest > 0 && (chosen->highest == 0 || weight_of(other) > weight_of(chosen)))
        *chosen = *other;
}
