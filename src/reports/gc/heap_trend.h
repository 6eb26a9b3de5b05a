/* How the heap came to be full, from a JVM's verbose GC logs. */
#ifndef TDFT_REPORTS_GC_HEAP_TREND_H
#define TDFT_REPORTS_GC_HEAP_TREND_H

#include "reports/common/section.h"

struct heap_trend {
    enum {
        TREND_UNKNOWN,
        TREND_STEADY_GROWTH,
        TREND_SPIKE,
        TREND_HUGE_ALLOCATION
    } kind;
    const char *text; /* one sentence, with figures; null for TREND_UNKNOWN */
    struct evidence evidence;
};

/* Up to the incident's time. Its texts live as long as the section. */
struct heap_trend heap_trend_before(struct section *section, const struct model *model,
                                    const struct incident *incident);

#endif
