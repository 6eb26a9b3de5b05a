/* How the heap came to be full, from a JVM's verbose GC logs and traces. */
#ifndef TDFT_REPORTS_GC_HEAP_TREND_H
#define TDFT_REPORTS_GC_HEAP_TREND_H

#include "reports/common/report.h"

struct heap_trend {
    enum {
        TREND_UNKNOWN,
        TREND_STEADY_GROWTH,
        TREND_SPIKE,
        TREND_HUGE_ALLOCATION
    } kind;
    const char *text;         /* one sentence, with figures; null for TREND_UNKNOWN */
    const char *why_unknown;  /* for that alone: one sentence, with what to collect */
    struct evidence evidence; /* not for that */
};

struct gc_history;

/* Up to the failure that led to the incident. Its texts live as long as the section. */
struct heap_trend heap_trend_before(struct section *section, const struct scene *scene,
                                    const struct incident *incident);

/* The same for the first time that the heap ran out. All zero if it is not known to have. */
struct heap_trend first_heap_trend(struct section *section, const struct model *model,
                                   const struct gc_history *history);

#endif
