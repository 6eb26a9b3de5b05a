/* The probe's blocks by whole stack: those that are live, which of them grow, and the peak's. */
#ifndef TDFT_REPORTS_MEMORY_LIVE_STACKS_H
#define TDFT_REPORTS_MEMORY_LIVE_STACKS_H

#include "reports/memory/blind_spots.h"
#include "reports/memory/heap_blocks.h"

/* `last_allocations` has a steady time for each process, or 0 where no event tells. */
void add_live_stacks(const struct heap_blocks *heap, enum free_record frees,
                     const struct scene *scene, const int64_t *last_allocations,
                     struct section *section);

#endif
