#include "decoders/tdft/track_times.h"

/* Where the end is not stored, the next extent's start bounds it. */
static int64_t last_time_of(const struct stored_track *track, size_t part)
{
    /*
     * Version 1 stores only a clock, whose ticks reach this far. In a ring, two cores may differ.
     */
    const int64_t reach_of_a_clock_ns = 5 * NS_PER_SECOND;
    const struct extent *extent = &track->extents.items[part];
    const struct extent *next = extent + 1;
    if (extent->length_us < UINT32_MAX)
        return shifted_ns(extent->first_ns, (int64_t)extent->length_us * 1000);
    if (part + 1 == track->extents.count || next->first_ns > INT64_MAX / 2 ||
        (next->sequence == extent->sequence && next->begin < extent->end))
        return INT64_MAX;
    return next->first_ns +
           (extent_origin(track, next)->version < 2 ? reach_of_a_clock_ns : NS_PER_MS);
}

static struct period shifted_period(struct period period, int64_t by_ns)
{
    return (struct period){shifted_ns(period.from_ns, by_ns),
                           period.to_ns == INT64_MAX ? INT64_MAX : shifted_ns(period.to_ns, by_ns)};
}

struct part_times track_part_times(const struct strand *strand, size_t part)
{
    const struct stored_track *track = (const struct stored_track *)strand;
    const struct period never = {INT64_MAX, INT64_MIN};
    if (part + 1 == strand->part_count && track->last_losses.count > 0)
        return (struct part_times){ALL_TIME, ALL_TIME};
    const struct extent *extent = &track->extents.items[part];
    if (extent->first_ns == INT64_MAX)
        return (struct part_times){never, never};
    struct period stored = {extent->first_ns, last_time_of(track, part)};
    return (struct part_times){
        shifted_period(stored, strand->process->clock->base_ns),
        shifted_period(stored, extent_origin(track, extent)->wall_offset_ns)};
}
