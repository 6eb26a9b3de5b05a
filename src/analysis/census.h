/* How many events each thread and each tracepoint has, and over what period. */
#ifndef TDFT_ANALYSIS_CENSUS_H
#define TDFT_ANALYSIS_CENSUS_H

#include "reader/cursor.h"

struct tally {
    uint64_t events;
    uint64_t bytes;
    int64_t first_ns;
    int64_t last_ns;
};

struct thread_tally {
    const struct thread_name *writer; /* the latest; null if the thread has no events */
    struct tally tally;
    uint64_t lost_events;
    uint64_t gaps; /* losses of unknown size */
};

struct tracepoint_tally {
    const struct tracepoint *tracepoint; /* null if it has no events */
    struct tally tally;
};

/* A zeroed census is empty. */
struct census {
    struct tally total;
    uint64_t lost_events;
    uint64_t gaps;
    VECTOR(struct thread_tally) threads;
    VECTOR(struct tracepoint_tally) tracepoints;
};

void census_feed(struct census *census, const struct event *event);

/* Feeds every event that passes the filter. */
void census_take(struct census *census, struct trace *trace, const struct filter *filter);

void census_free(struct census *census);

/* How a process ended, in words. */
void put_ending(struct sink *out, const struct process *process);

#endif
