/* UTC dates without gmtime, which takes a lock and so cannot run in a signal handler. */
#ifndef TDFT_BASE_CALENDAR_H
#define TDFT_BASE_CALENDAR_H

#include "base/sink.h"

#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

struct date {
    unsigned year, month, day, hour, minute, second;
};

int64_t clock_ns(clockid_t clock);

/* Wraps where a damaged trace's times would overflow. */
static inline int64_t elapsed_ns(int64_t from, int64_t to)
{
    return (int64_t)((uint64_t)to - (uint64_t)from);
}

static inline int64_t shifted_ns(int64_t time_ns, int64_t by_ns)
{
    return (int64_t)((uint64_t)time_ns + (uint64_t)by_ns);
}

/* Both ends belong to it. */
struct period {
    int64_t from_ns;
    int64_t to_ns;
};

#define ALL_TIME ((struct period){INT64_MIN, INT64_MAX})

static inline bool periods_overlap(struct period a, struct period b)
{
    return a.from_ns <= b.to_ns && b.from_ns <= a.to_ns;
}

static inline bool period_holds(struct period period, int64_t time_ns)
{
    return period.from_ns <= time_ns && time_ns <= period.to_ns;
}

/* Times before 1970 give 1970. */
struct date date_from_seconds(int64_t seconds);

/* yyyymmdd and hhmmss */
void put_compact_day(struct sink *out, int64_t time_ns);
void put_compact_time(struct sink *out, int64_t time_ns);

/* HH:MM:SS */
void put_time_of_day(struct sink *out, int64_t seconds);

/* YYYY-MM-DDTHH:MM:SS */
void put_date_and_time(struct sink *out, int64_t seconds);

/* YYYY-MM-DDTHH:MM:SS.nnnnnnnnnZ */
void put_utc(struct sink *out, int64_t time_ns);

#endif
