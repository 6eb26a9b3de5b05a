/* Which events are wanted. */
#ifndef TDFT_READER_FILTER_H
#define TDFT_READER_FILTER_H

#include "model/strand.h"

/* A zeroed one has no limits. Both ends are inclusive. */
struct time_limits {
    bool has_from;
    bool has_to;
    int64_t from_ns;
    int64_t to_ns;
};

static inline struct period period_within(struct time_limits limits)
{
    return (struct period){limits.has_from ? limits.from_ns : INT64_MIN,
                           limits.has_to ? limits.to_ns : INT64_MAX};
}

/* The order of events that have the same time. */
enum tie_rule {
    TIES_BY_STRAND,
    /*
     * The thread that moved last goes first. That depends on all earlier events, so not for
     * seeking.
     */
    TIES_AS_IN_OPENJ9
};

/* A zeroed filter passes everything. Losses pass whichever tracepoints are chosen. */
struct filter {
    struct time_limits wall;
    struct time_limits steady;
    const char *threads;   /* ids or name patterns, separated by commas */
    const char *selection; /* in the option language */
    const struct process *process;
    bool (*wants)(const struct tracepoint *tracepoint, const void *context);
    /* As sieve_keep, for those that pass the above. Not with a tail. */
    size_t (*keep)(const struct event **events, size_t count, void *context);
    void *context;
    enum tie_rule tie_rule;

    /* Only the last `tail` of the events that pass all the above. */
    bool has_tail;
    bool tail_is_per_thread;
    uint64_t tail;
};

static inline bool filter_limits_time(const struct filter *filter)
{
    return filter->wall.has_from || filter->wall.has_to || filter->steady.has_from ||
           filter->steady.has_to;
}

static inline bool filter_omits_events(const struct filter *filter)
{
    return filter_limits_time(filter) || filter->threads || filter->selection || filter->has_tail;
}

bool filter_keeps_thread(const struct filter *filter, uint64_t id, const char *name);

/*
 * Applies all of a filter but its tail, and remembers what it decided for threads and tracepoints.
 */
struct sieve {
    struct filter filter;
    struct period wall;
    struct period steady;
    bool passes_all;
    VECTOR(uint8_t) by_tracepoint;
    VECTOR(uint8_t) by_writer;
};

struct sieve sieve_for(const struct filter *filter);
bool sieve_passes(struct sieve *sieve, const struct event *event);
/* Moves the events that pass to the front, and counts them. */
size_t sieve_keep(struct sieve *sieve, const struct event **events, size_t count);
void sieve_free(struct sieve *sieve);

/* Some of a strand's parts: from `first` up to, but without, `end`. */
struct stretch {
    struct strand *strand;
    size_t first;
    size_t end;
};

/* The parts outside the stretch hold no event that passes. */
struct stretch sieve_narrow(const struct sieve *sieve, struct strand *strand);
/* On the steady clock. No event of the stretch lies outside it. */
struct period stretch_period(const struct stretch *stretch);

#endif
