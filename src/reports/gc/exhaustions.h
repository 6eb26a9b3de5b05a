/* The times that a JVM's heap ran out. */
#ifndef TDFT_REPORTS_GC_EXHAUSTIONS_H
#define TDFT_REPORTS_GC_EXHAUSTIONS_H

#include "reports/gc/history.h"

/* Failures this close together are one exhaustion, as when the error itself finds no room. */
#define ONE_EXHAUSTION_NS (NS_PER_SECOND * 5)
/* A share of the heap's size. A smaller request never explains a failure by itself. */
#define LARGE_REQUEST 0.05

struct exhaustion {
    struct gc_place start;
    int64_t last_ns;                     /* of its failures, on the steady clock */
    const struct gc_incidental *refusal; /* its first; null if the collector only gave up */
    bool is_placed; /* a trace's failure cannot be, among the pauses of logs that have no zone */
};

typedef VECTOR(struct exhaustion) exhaustion_list;

/* In order of time. They point into the history. */
exhaustion_list exhaustions_of(const struct gc_history *history);

/* 0 if unknown. */
static inline double bytes_wanted(const struct exhaustion *exhaustion)
{
    return exhaustion->refusal ? exhaustion->refusal->amount : 0;
}

#endif
