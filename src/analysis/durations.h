/* Totals and percentiles of many durations, in memory that does not grow with their number. */
#ifndef TDFT_ANALYSIS_DURATIONS_H
#define TDFT_ANALYSIS_DURATIONS_H

#include "base/memory.h"

/* A zeroed one is empty. */
struct durations {
    uint64_t count;
    double total;
    int64_t shortest;
    int64_t longest;
    unsigned first_bucket;
    VECTOR(uint64_t) buckets;
};

void durations_add(struct durations *durations, int64_t ns);

/* Within 1.6% of the true value. NaN if there are none. */
double durations_percentile(const struct durations *durations, double share);

void durations_free(struct durations *durations);

#endif
