/* Steps of the system clock, seen as changes in the distance between wall time and steady time. */
#ifndef TDFT_ANALYSIS_CLOCK_STEPS_H
#define TDFT_ANALYSIS_CLOCK_STEPS_H
#include "model/model.h"

struct clock_step {
    int64_t by_ns;
    int64_t time_ns;   /* the wall time of the first event that shows it */
    int64_t offset_ns; /* wall time less steady time, after it */
    const struct clock *clock;
};

/* A zeroed one has seen no event. */
struct clock_steps {
    VECTOR(struct clock_step) found;
    VECTOR(struct clock_state) clocks;
    VECTOR(struct clock_state) processes; /* each apart, since one may have a faked clock */
};

static inline int64_t wall_offset_of(const struct event *event)
{
    return elapsed_ns(event->steady_ns, event->time_ns);
}

/*
 * Of each thread it needs only the first event, the first after each step, and those whose offset
 * changes. False if the thread may not have noticed a step yet; then it needs the next one too.
 */
bool clock_steps_feed(struct clock_steps *steps, const struct event *event);
void clock_steps_free(struct clock_steps *steps);

/* Such as "set forward by 2.00 s before 2026-03-01T09:15:02.000000000Z". */
void put_clock_step(struct sink *out, const struct clock_step *step);

#endif
