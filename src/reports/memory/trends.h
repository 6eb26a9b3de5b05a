/* Tells memory that keeps growing from what was set up once. */
#ifndef TDFT_REPORTS_MEMORY_TRENDS_H
#define TDFT_REPORTS_MEMORY_TRENDS_H

#include "layout/heap_ledger.h"

/* In order of how much they look like a leak. */
enum trend {
    TREND_GROWING,
    TREND_RECENT, /* it rose too near the end to tell */
    TREND_LEVELLED,
    TREND_SET_UP,
    TREND_COUNT
};

/* A process's times, on the steady clock. */
struct heap_life {
    int64_t first_allocation_ns;
    int64_t last_allocation_ns;
    int64_t end_ns;
};

enum trend trend_of(const struct heap_row *row, const struct heap_life *life);
const char *trend_name(enum trend trend);

#endif
