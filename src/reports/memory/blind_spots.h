/* Which of the tracepoints that the memory figures rest on were not recorded. */
#ifndef TDFT_REPORTS_MEMORY_BLIND_SPOTS_H
#define TDFT_REPORTS_MEMORY_BLIND_SPOTS_H

#include "reports/common/report.h"

#define MEMORY_OPTION                                                                              \
    "maximal={omrport.322-329,omrport.333,omrport.353,omrport.374},output=FILE (or "               \
    "tdftrace run --probe mem)"

/* The allocators that had allocations in the trace. */
enum allocator {
    ALLOCATOR_PORT = 1,
    ALLOCATOR_PORT_LOW = 2, /* below 4 GB */
    ALLOCATOR_PROBE = 4
};

enum free_record {
    FREES_ALL,
    FREES_SOME,
    FREES_NONE /* for some allocator, so that nothing is known of what is live */
};

/* Both add notes on what is missing. The time is that of the first allocation. */
enum free_record check_heap_record(const struct scene *scene, unsigned allocators, int64_t since_ns,
                                   struct section *section);
void check_virtual_record(const struct scene *scene, struct section *section);

/* It advises recording the heap only if that was not done. */
void note_no_allocation(const struct scene *scene, struct section *section);

#endif
