#include "analysis/clock_steps.h"

#include "base/units.h"

#include <math.h>

/* Each process measures the distance for itself, so theirs differ a little. */
#define SMALLEST_STEP_NS INT64_C(150000)
/* Threads and processes notice a step one after another. */
#define NOTICING_TIME_NS (2 * NS_PER_SECOND)

struct clock_state {
    bool is_known;
    int64_t offset_ns;
    int64_t earlier_offset_ns;
    int64_t stepped_ns;           /* on the steady clock */
    const struct thread *witness; /* the first to show the step, so it cannot be late */
};

static bool is_near(int64_t a_ns, int64_t b_ns)
{
    int64_t distance = elapsed_ns(a_ns, b_ns);
    return distance > -SMALLEST_STEP_NS && distance < SMALLEST_STEP_NS;
}

bool clock_steps_feed(struct clock_steps *steps, const struct event *event)
{
    const struct process *process = event_process(event);
    struct clock_state *clock = VECTOR_AT(steps->clocks, process->clock->index);
    if (!clock->is_known)
        *clock = (struct clock_state){.is_known = true,
                                      .offset_ns = process->start_offset_ns,
                                      .earlier_offset_ns = process->start_offset_ns};
    int64_t offset_ns = wall_offset_of(event);
    bool is_late = is_near(offset_ns, clock->earlier_offset_ns) &&
                   elapsed_ns(clock->stepped_ns, event->steady_ns) < NOTICING_TIME_NS &&
                   event_thread(event) != clock->witness;
    if (is_near(offset_ns, clock->offset_ns))
        return true;
    if (is_late)
        return false;
    *VECTOR_PUSH(steps->found) =
        (struct clock_step){elapsed_ns(clock->offset_ns, offset_ns), event->time_ns};
    clock->earlier_offset_ns = clock->offset_ns;
    clock->offset_ns = offset_ns;
    clock->stepped_ns = event->steady_ns;
    clock->witness = event_thread(event);
    return true;
}

void clock_steps_free(struct clock_steps *steps)
{
    free(steps->found.items);
    free(steps->clocks.items);
}

void put_clock_step(struct sink *out, const struct clock_step *step)
{
    sink_text(out, step->by_ns > 0 ? "set forward by " : "set back by ");
    put_duration(out, fabs((double)step->by_ns));
    sink_text(out, " before ");
    put_utc(out, step->time_ns);
}
