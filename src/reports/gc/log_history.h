/* One JVM's logs, which may overlap or leave gaps, as one record. */
#ifndef TDFT_REPORTS_GC_LOG_HISTORY_H
#define TDFT_REPORTS_GC_LOG_HISTORY_H

#include "analysis/life.h"
#include "reports/gc/periods.h"

/*
 * Its times are local ones, as they were when the logs began: a change to or from summer time is
 * taken out. A zeroed one is empty.
 */
struct log_history {
    gc_pause_list pauses;
    gc_incidental_list incidentals;
    period_list whole;
    int64_t start_ns;       /* of the JVM; 0 if they do not go back to it */
    int64_t zone_change_ns; /* by the end */
    double heap_limit;
    size_t unfinished_pauses;
};

struct log_history join_logs(const struct life *life);
void log_history_free(struct log_history *logs);

#endif
