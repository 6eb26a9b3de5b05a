/* Tells memory that keeps growing from what was set up once. */
#ifndef TDFT_REPORTS_MEMORY_TRENDS_H
#define TDFT_REPORTS_MEMORY_TRENDS_H

#include "reports/memory/stack_groups.h"

/* In order of how much they look like a leak. */
enum trend {
    TREND_GROWING,
    TREND_RECENT, /* it rose too near the end to tell */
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

/* One for each group; `all_times` are by process. The caller frees them. */
struct judged_trend *find_trends(const stack_groups *groups, const struct heap_times *all_times);

const char *trend_name(enum trend trend);

#endif
