#include "analysis/clock_steps.h"

#include "base/units.h"
#include "base/zone.h"

#include <math.h>

/* Each process measures the distance for itself, so theirs differ a little. */
#define SMALLEST_STEP_NS INT64_C(150000)
/* Threads and processes notice a step one after another. */
#define NOTICING_TIME_NS (2 * NS_PER_SECOND)

struct clock_state {
    bool is_known;
    int64_t offset_ns;
    int64_t earlier_offset_ns;
    int64_t stepped_ns;                 /* on the steady clock */
    const struct thread *first_to_step; /* so it cannot be late */
    size_t steps_seen;                  /* how many of those found it has been through */
};

static bool is_near(int64_t a_ns, int64_t b_ns)
{
    int64_t distance = elapsed_ns(a_ns, b_ns);
    return distance > -SMALLEST_STEP_NS && distance < SMALLEST_STEP_NS;
}

static bool is_late(const struct clock_state *state, int64_t offset_ns, const struct event *event)
{
    return is_near(offset_ns, state->earlier_offset_ns) &&
           elapsed_ns(state->stepped_ns, event->steady_ns) < NOTICING_TIME_NS &&
           event_thread(event) != state->first_to_step;
}

static struct clock_state state_at(int64_t offset_ns, size_t steps_seen)
{
    return (struct clock_state){.is_known = true,
                                .offset_ns = offset_ns,
                                .earlier_offset_ns = offset_ns,
                                .steps_seen = steps_seen};
}

static void move_to(struct clock_state *state, int64_t offset_ns, const struct event *event)
{
    state->earlier_offset_ns = state->offset_ns;
    state->offset_ns = offset_ns;
    state->stepped_ns = event->steady_ns;
    state->first_to_step = event_thread(event);
}

/* Adds the step, unless another process of the same boot has shown it. */
static void take_step(struct clock_steps *steps, struct clock_state *state, int64_t offset_ns,
                      const struct event *event)
{
    const struct clock *clock = event_process(event)->clock;
    size_t i = state->steps_seen;
    while (i < steps->found.count && !(steps->found.items[i].clock == clock &&
                                       is_near(steps->found.items[i].offset_ns, offset_ns)))
        i++;
    if (i == steps->found.count) {
        *VECTOR_PUSH(steps->found) = (struct clock_step){elapsed_ns(state->offset_ns, offset_ns),
                                                         event->time_ns, offset_ns, clock};
        move_to(&steps->clocks.items[clock->index], offset_ns, event);
    }
    state->steps_seen = i + 1;
    move_to(state, offset_ns, event);
}

/* The clock may have been set between one process and the next. */
static struct clock_state meet_process(struct clock_steps *steps, const struct event *event)
{
    const struct process *process = event_process(event);
    /* Damage can take the record of its clock. */
    int64_t offset_ns = *process->clock->boot ? process->start_offset_ns : wall_offset_of(event);
    struct clock_state *clock = VECTOR_AT(steps->clocks, process->clock->index);
    if (!clock->is_known)
        *clock = state_at(offset_ns, 0);
    if (is_near(offset_ns, clock->offset_ns))
        return state_at(offset_ns, steps->found.count);
    for (size_t i = 0; i < steps->found.count; i++) {
        const struct clock_step *step = &steps->found.items[i];
        if (step->clock == process->clock &&
            is_near(elapsed_ns(step->by_ns, step->offset_ns), offset_ns))
            return state_at(offset_ns, i);
    }
    struct clock_state state = state_at(clock->offset_ns, steps->found.count);
    if (*process->clock->boot)
        take_step(steps, &state, offset_ns, event);
    return state_at(offset_ns, state.steps_seen);
}

bool clock_steps_feed(struct clock_steps *steps, const struct event *event)
{
    struct clock_state *state = VECTOR_AT(steps->processes, event_process(event)->index);
    if (!state->is_known)
        *state = meet_process(steps, event);
    int64_t offset_ns = wall_offset_of(event);
    if (is_near(offset_ns, state->offset_ns))
        return true;
    if (is_late(state, offset_ns, event))
        return false;
    take_step(steps, state, offset_ns, event);
    return true;
}

void clock_steps_free(struct clock_steps *steps)
{
    free(steps->found.items);
    free(steps->clocks.items);
    free(steps->processes.items);
}

void put_clock_step(struct sink *out, const struct clock_step *step)
{
    sink_text(out, step->by_ns > 0 ? "set forward by " : "set back by ");
    put_duration(out, fabs((double)step->by_ns));
    sink_text(out, " before ");
    put_zoned_time(out, step->time_ns);
}
