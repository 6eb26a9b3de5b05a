/* When each thread was active, in a fixed number of bins that widen as the trace goes on. */
#ifndef TDFT_REPORTS_SUMMARY_TIMELINE_H
#define TDFT_REPORTS_SUMMARY_TIMELINE_H

#include "model/model.h"
#include "reports/common/section.h"

enum {
    TIMELINE_BINS = 256,
    TIMELINE_THREADS = 64
};

/* A zeroed one is empty. */
struct timeline {
    bool has_started;
    int64_t start_ns;
    unsigned shift; /* a bin is 2^shift ns wide */
    size_t count;
    struct timeline_row {
        const struct thread_name *writer;
        uint32_t bins[TIMELINE_BINS];
    } rows[TIMELINE_THREADS];
    VECTOR(uint8_t) row_of; /* by thread: one more than its row, or 0 */
};

void timeline_feed(struct timeline *timeline, const struct event *event);
void timeline_chart(const struct timeline *timeline, struct section *section);

#endif
