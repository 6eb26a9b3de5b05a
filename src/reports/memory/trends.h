/* Tells memory that keeps growing from what was set up once. */
#ifndef TDFT_REPORTS_MEMORY_TRENDS_H
#define TDFT_REPORTS_MEMORY_TRENDS_H

#include "reports/common/report.h"
#include "reports/memory/stack_groups.h"

/* In order of how much they look like a leak. */
enum trend {
    TREND_GROWING,
    TREND_RECENT,  /* it rose too near the end to tell */
    TREND_UNCLEAR, /* it may still be rising */
    TREND_LEVELLED,
    TREND_SET_UP,
    TREND_COUNT
};

/* A process's times, on the steady clock. */
struct heap_times {
    int64_t first_allocation_ns;
    int64_t last_allocation_ns;
    int64_t end_ns;
};

struct judged_trend {
    enum trend trend;
    /* When the stack rose, or else the stacks that it was judged with. */
    int64_t from_ns;
    int64_t until_ns;
};

struct judged_trend judge_trend(const struct heap_row *row, const struct heap_climb *climb,
                                const struct heap_times *times);

/* The end of what the report covers of a process, on the steady clock. */
int64_t covered_until_ns(const struct scene *scene, const struct process *process);

/* One for each group; `all_times` are by process. The caller frees them. */
struct judged_trend *find_trends(const stack_groups *groups, const struct heap_times *all_times);

const char *trend_name(enum trend trend);

#endif
