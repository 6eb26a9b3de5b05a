/* Each native thread's last allocation that failed for want of memory, and what it did next. */
#ifndef TDFT_REPORTS_VERDICT_FAILED_ALLOCATIONS_H
#define TDFT_REPORTS_VERDICT_FAILED_ALLOCATIONS_H

#include "model/kept_event.h"

struct failed_allocation {
    struct kept_event kept;
    uint64_t bytes;
    bool is_mapping;
    /* Since then, the thread has ... */
    bool has_gone_on;   /* got memory for the program itself, or waited */
    bool has_tidied_up; /* freed memory, or had a library allocate, as for a message */
};

/* A zeroed one is empty. It has few items, since few threads ever fail. */
struct failed_allocations {
    VECTOR(struct failed_allocation) by_thread;
};

bool bears_on_failed_allocations(const struct tracepoint *tracepoint);

/* It passes over other events. */
void failed_allocations_feed(struct failed_allocations *failures, const struct event *event);

void failed_allocations_free(struct failed_allocations *failures);

#endif
