/* j9mm's boundary events, turned into pauses. A pause is the outermost pair. */
#ifndef TDFT_REPORTS_GC_GC_PAUSES_H
#define TDFT_REPORTS_GC_GC_PAUSES_H

#include "reports/common/report.h"

enum gc_role {
    GC_CAUSE_START,
    GC_CAUSE_END,
    GC_KIND_START,
    GC_KIND_END,
    GC_PHASE_START,
    GC_PHASE_END,
    GC_EXCLUSIVE_ACCESS,
    GC_EXPANDED,
    GC_CONTRACTED,
    GC_FAILED_ALLOCATION,
    GC_TROUBLE,
};

extern const struct watch gc_watches[];

/* NaN where the events do not say. */
struct heap {
    double used;
    double total;
};

struct pause {
    const char *cause; /* null if no cause encloses it */
    unsigned kinds;    /* a bit for each; see put_kinds */
    const struct tracepoint *opener;
    int64_t time_ns; /* the wall time of its start; the next two are steady */
    int64_t start_ns;
    int64_t end_ns;
    double wait_ns; /* for exclusive access, before the pause */
    struct heap before;
    struct heap after;
};

/* One process's collector. A zeroed one is idle. */
struct collector {
    struct pause pause;
    bool is_pausing;
    int open_pair;
    const char *phase;
    int64_t phase_start_ns;
};

/* For the first four roles. Returns true when a pause has ended. */
bool collector_feed(struct collector *collector, const struct event *event, int role,
                    const struct value *values);

/* The name of the phase that this event starts or ends. */
const char *gc_phase_name(const struct event *event);

void put_kinds(struct sink *out, unsigned kinds);

#endif
