/* How the heap came to be full, from a JVM's verbose GC logs and traces. */
#ifndef TDFT_REPORTS_GC_HEAP_TREND_H
#define TDFT_REPORTS_GC_HEAP_TREND_H

#include "reports/gc/exhaustions.h"

/* A share of the heap's size, after a global collection. */
#define STILL_FULL 0.85

struct heap_trend {
    enum {
        TREND_UNKNOWN,
        TREND_STEADY_GROWTH,
        TREND_SPIKE,
        TREND_HUGE_ALLOCATION
    } kind;
    const char *text;         /* with figures, the cause first; null for TREND_UNKNOWN */
    const char *why_unknown;  /* for that alone: one sentence, with what to collect */
    bool tells_of_growth;     /* steady growth, be it the cause or not */
    struct evidence evidence; /* not for that */
};

/* Up to the failure that led to the incident. Its texts live as long as the section. */
struct heap_trend heap_trend_before(struct section *section, const struct scene *scene,
                                    const struct incident *incident);

/* The same for one exhaustion. All zero if it cannot be placed among the pauses. */
struct heap_trend heap_trend_of(struct section *section, const struct model *model,
                                const struct gc_history *history,
                                const struct exhaustion *exhaustion);

/* For the first, with a text that goes on to the last. All zero if none is on record. */
struct heap_trend first_heap_trend(struct section *section, const struct model *model,
                                   const struct gc_history *history);

/* Steady growth that goes on to the end, or that has filled the heap. Else all zero. */
struct heap_trend ongoing_heap_trend(struct section *section, const struct model *model,
                                     const struct gc_history *history);

#endif
