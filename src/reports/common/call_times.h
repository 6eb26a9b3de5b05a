/* The figures that every table of calls has. */
#ifndef TDFT_REPORTS_COMMON_CALL_TIMES_H
#define TDFT_REPORTS_COMMON_CALL_TIMES_H
#include "analysis/calls.h"
#include "analysis/durations.h"
#include "reports/common/section.h"

/* A zeroed one is empty. */
struct call_times {
    struct durations durations;
    double total_ns; /* less than the sum of the durations where calls recur */
    double self_ns;
};

void call_times_add(struct call_times *times, const struct call *call, const struct event *exit);
void call_times_free(struct call_times *times);

/* clang-format off */
#define CALL_TIME_COLUMNS              \
    {"calls", "Calls", UNIT_COUNT},    \
    {"total", "Total", UNIT_DURATION}, \
    {"self", "Self", UNIT_DURATION},   \
    {"p50", "p50", UNIT_DURATION},     \
    {"p99", "p99", UNIT_DURATION},     \
    {"max", "Max", UNIT_DURATION}
/* clang-format on */

enum {
    CALL_TIME_COLUMN_COUNT = 6
};

void fill_call_times(struct cell cells[CALL_TIME_COLUMN_COUNT], const struct call_times *times);

#endif
