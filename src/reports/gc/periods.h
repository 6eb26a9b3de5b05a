/* Sets of times, as lists of periods. */
#ifndef TDFT_REPORTS_GC_PERIODS_H
#define TDFT_REPORTS_GC_PERIODS_H

#include "base/calendar.h"
#include "base/memory.h"

typedef VECTOR(struct period) period_list;

/* Sorts them, and joins those that overlap or are at most `gap_ns` apart. */
void join_periods(period_list *periods, int64_t gap_ns);

/* These need lists that have been joined. */
bool periods_hold(const period_list *periods, int64_t time_ns);
/* How much of the period is in the list. */
double periods_share_ns(const period_list *periods, struct period period);

/* It ends before it starts if they have nothing in common. */
static inline struct period common_period(struct period a, struct period b)
{
    return (struct period){a.from_ns > b.from_ns ? a.from_ns : b.from_ns,
                           a.to_ns < b.to_ns ? a.to_ns : b.to_ns};
}

static inline double period_length_ns(struct period period)
{
    return (double)elapsed_ns(period.from_ns, period.to_ns);
}

#endif
