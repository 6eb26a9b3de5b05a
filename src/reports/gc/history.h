/* All that one JVM's logs and traces say of its collector, with nothing in it twice. */
#ifndef TDFT_REPORTS_GC_HISTORY_H
#define TDFT_REPORTS_GC_HISTORY_H

#include "reports/gc/gc_traces.h"

/* Periods are on the steady clock, and lists are in order of time. */
struct gc_history {
    gc_pause_list pauses;
    gc_incidental_list incidentals;
    period_list whole; /* in which every pause is known */
    period_list dumps;
    double heap_limit; /* 0 if unknown */
    int64_t start_ns;  /* of the JVM; 0 if unknown */
    int64_t end_ns;    /* of the last trace */

    bool has_logs;
    bool has_local_times;   /* the logs' zone is unknown, so no trace could be added to them */
    bool has_unused_traces; /* for that reason */
    bool counts_kickoffs;
    bool ends_in_pause;       /* a trace does */
    size_t unfinished_pauses; /* in logs */
    unsigned doubts;          /* about pauses outside the whole periods */
    /* The pauses in a Snap's thread buffers, where there are more of them than were counted. */
    const gc_pause_list *stray_pauses;
};

struct gc_history gc_history_of(const struct scene *scene, const struct life *life);
void gc_history_free(struct gc_history *history);

#endif
