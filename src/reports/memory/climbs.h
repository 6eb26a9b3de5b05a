/* Tells a steady climb from the odd new high of a level that wavers. */
#ifndef TDFT_REPORTS_MEMORY_CLIMBS_H
#define TDFT_REPORTS_MEMORY_CLIMBS_H

#include "layout/heap_climb.h"

/* Does for an event what the probe does after an allocation. */
void note_rise(struct heap_row *row, struct heap_climb *climb, int64_t steady_ns);

/* How many slices of its second half had a new high. */
int late_highs(const struct heap_climb *climb);
bool is_steady(const struct heap_climb *climb);

/* Keeps the one more like a leak. Together, many threads' odd highs would look steady. */
void choose_climb(struct heap_climb *chosen, const struct heap_climb *other);

#endif
