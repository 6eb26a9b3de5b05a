/* How many events each thread and each tracepoint has, and over what period. */
#ifndef TDFT_ANALYSIS_CENSUS_H
#define TDFT_ANALYSIS_CENSUS_H

#include "analysis/clock_steps.h"
#include "reader/cursor.h"

struct event_times {
    int64_t time_ns;
    int64_t steady_ns;
};

struct tally {
    uint64_t events;
    uint64_t bytes;
    struct event_times first;
    struct event_times last;
};

static inline int64_t tally_length_ns(const struct tally *tally)
{
    return elapsed_ns(tally->first.steady_ns, tally->last.steady_ns);
}

struct thread_tally {
    const struct thread_name *writer; /* the latest; null if the thread has no events */
    struct tally tally;
    uint64_t lost_events;
    uint64_t gaps; /* losses of unknown size */
    /* On the steady clock: its first event in its own buffer, and its first after its last loss. */
    int64_t kept_since_ns;
    int64_t whole_since_ns;
    bool has_own_events;
    bool is_in_loss;
    size_t steps_noticed;
    int64_t wall_offset_ns;
};

struct tracepoint_tally {
    const struct tracepoint *tracepoint; /* null if it has no events */
    struct tally tally;
};

struct process_tally {
    int64_t last_ns; /* of its last event, on the steady clock */
    bool has_reserved_events;
    int64_t reserved_since_ns; /* the exception buffer's first event, on the steady clock */
    bool has_level_2;
    int64_t level_2_since_ns; /* its first event of that level, on the steady clock */
};

/* A zeroed census is empty. */
struct census {
    struct tally total;
    uint64_t lost_events;
    uint64_t gaps;
    struct clock_steps steps;
    VECTOR(struct process_tally) processes;
    VECTOR(struct thread_tally) threads;
    VECTOR(struct tracepoint_tally) tracepoints;
};

void census_feed(struct census *census, const struct event *event);

/* Feeds every event that passes the filter. */
void census_take(struct census *census, struct trace *trace, const struct filter *filter);

/* For the second copy of an event that was stored twice, which is not counted again. */
void census_feed_copy(struct census *census, const struct event *event);

/* Never null. */
const struct process_tally *census_process(const struct census *census,
                                           const struct process *process);

/*
 * On the steady clock. A process may have lived on after its last event, as one that hung did.
 * `filter` is the one that the census was taken with, and may be null.
 */
int64_t census_process_end(const struct census *census, const struct process *process,
                           const struct filter *filter);

/* `component` may be null. */
uint64_t census_events_of(const struct census *census, const struct component *component,
                          size_t id);

void census_free(struct census *census);

#endif
