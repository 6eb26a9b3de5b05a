/* The calls that a thread is in, for conditions on durations. */
#ifndef TDFT_RUNTIME_TRIGGERS_OPEN_SPANS_H
#define TDFT_RUNTIME_TRIGGERS_OPEN_SPANS_H

#include "base/atomic.h"
#include "runtime/basics/this_thread.h"
#include "runtime/destinations/hit.h"
#include "runtime/threads/lanes.h"

struct finished_span {
    bool exists;
    unsigned entry_id;
    int64_t duration_ns;
};

/* Steady time at these ticks, as the thread's events will show it where that is known. */
static inline int64_t span_time(uint64_t now)
{
    const struct lane *lane = own_lane();
    if (!lane || lane->fast.busy)
        return clock_ns(CLOCK_MONOTONIC);
    uint64_t origin = LOAD_RELAXED(lane->line.origin);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    bool is_covered = now - origin < lane->line.window;
    int64_t time_ns = clock_record_time(&lane->line.record, (uint32_t)(now - origin));
    /* A signal handler may have renewed the line meanwhile. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return is_covered && origin == LOAD_RELAXED(lane->line.origin) ? time_ns
                                                                   : clock_ns(CLOCK_MONOTONIC);
}

static inline void open_span(uint32_t record_id, int64_t now_ns)
{
    struct open_span *spans = this_thread.spans;
    size_t count = this_thread.span_count;
    if (TDFT_UNLIKELY(count == OPEN_SPAN_LIMIT))
        memmove(spans, spans + 1, --count * sizeof *spans);
    spans[count] = (struct open_span){record_id, now_ns};
    this_thread.span_count = (uint8_t)(count + 1);
}

/* Remembers an Entry, or finds the Entry of an Exit. */
struct finished_span follow_span(const struct hit *hit);

/* By record id: the Entry that each Exit closed when it was last followed, or 0. */
TDFT_LOCAL extern uint16_t last_closed_entries[RECORD_ID_COUNT];

#endif
