/* The ids of probe_mem's tracepoints. */
#ifndef TDFT_REPORTS_VERDICT_HEAP_EVENTS_H
#define TDFT_REPORTS_VERDICT_HEAP_EVENTS_H

enum heap_event {
    ALLOCATED,
    FREEING,
    REALLOCATING,
    REALLOCATED,
    ALLOCATION_FAILED
};

#endif
