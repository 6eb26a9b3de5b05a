/* Follows the ticks of each thread through a trace. */
#ifndef TDFT_TESTS_TOOLS_TICK_CHECKER_H
#define TDFT_TESTS_TOOLS_TICK_CHECKER_H

#include "../programs/ticks.h"
#include "model/message.h"
#include "reader/cursor.h"

struct tick_run {
    const struct thread *thread;
    uint64_t first;
    uint64_t last;
    uint64_t count;
    uint64_t skipped;  /* numbers that are missing between first and last */
    uint64_t repeated; /* or out of order */
    uint64_t torn;
    uint64_t lost;
    uint64_t gaps;
    uint64_t others;
};

typedef VECTOR(struct tick_run) tick_runs;

static inline void follow_tick(struct tick_run *run, const struct event *event)
{
    struct arguments arguments;
    if (!event_decode(event, &arguments)) {
        run->torn++;
        return;
    }
    uint64_t number = arguments.values[0].bits;
    run->torn += arguments.values[1].bits != tick_check(number) ||
                 !slice_equals(arguments.values[2].text,
                               (struct slice){TICK_PAD, (size_t)tick_pad_size(number)});
    if (run->count++ == 0)
        run->first = number;
    else if (number <= run->last)
        run->repeated++;
    else
        run->skipped += number - run->last - 1;
    run->last = number;
}

/* Returns false if time ever runs backwards. */
static inline bool follow_ticks(struct trace *trace, tick_runs *runs)
{
    struct cursor *cursor = cursor_open(trace, NULL);
    bool is_ordered = true;
    int64_t time_ns = 0;
    for (const struct event *event; (event = cursor_next(cursor)); time_ns = event->time_ns) {
        struct tick_run *run = VECTOR_AT(*runs, event_thread(event)->index);
        run->thread = event_thread(event);
        is_ordered &= event->time_ns >= time_ns;
        if (!event->tracepoint) {
            run->lost += event->lost.events;
            run->gaps += event->lost.events == 0;
        } else if (strcmp(tracepoint_name(event->tracepoint), "Trc_T_tick") == 0) {
            follow_tick(run, event);
        } else {
            run->others++;
            run->torn += !event->tracepoint->definition;
        }
    }
    cursor_close(cursor);
    return is_ordered;
}

#endif
