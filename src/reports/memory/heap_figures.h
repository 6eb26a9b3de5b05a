/* The heap's part of the memory report, from the events or else from the probe's ledgers. */
#ifndef TDFT_REPORTS_MEMORY_HEAP_FIGURES_H
#define TDFT_REPORTS_MEMORY_HEAP_FIGURES_H

#include "reports/memory/blind_spots.h"
#include "reports/memory/heap_blocks.h"

/* One program in one process. exec starts another, with the same pid. */
struct image {
    const struct process *process; /* null until its first event */
    bool is_being_replaced;
    bool was_replaced;
    int64_t first_event_ns;
    int64_t last_allocation_ns; /* 0 if it has none */
    VECTOR(struct name *) sites_by_place;
    VECTOR(struct stack_tally *) tallies_by_stack;
    VECTOR(struct stack_tally *) tallies_by_place; /* for events with no stored stack */
};

struct heap_record {
    struct heap_blocks heap;
    VECTOR(struct image) images; /* by process */
    unsigned allocators;         /* of enum allocator */
    int64_t first_allocation_ns;
};

/* It may replace the record's heap. */
void add_heap_figures(struct heap_record *record, const struct scene *scene,
                      struct section *section);

#endif
