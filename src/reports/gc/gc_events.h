/* The j9mm tracepoints that the gc report reads, and what each stands for. */
#ifndef TDFT_REPORTS_GC_GC_EVENTS_H
#define TDFT_REPORTS_GC_GC_EVENTS_H

#include "analysis/watch.h"
#include "model/gc_pause.h"

enum gc_role {
    GC_CAUSE_START,
    GC_CAUSE_END,
    GC_KIND_START,
    GC_KIND_END,
    GC_PHASE_START,
    GC_PHASE_END,
    GC_KICKOFF,
    GC_CYCLE,
    GC_WHOLE_CYCLE,
    GC_EXCLUSIVE_ACCESS,
    /* The rest are no part of a pause. */
    GC_EXPANSION,
    GC_CONTRACTION,
    GC_FAILED_ALLOCATION,
    GC_TROUBLE,
};

enum {
    KICKOFF_ID = 69
};

extern const struct watch gc_watches[];

/* The events that start and end a cause, a kind of collection or a phase. */
struct gc_pair {
    uint16_t ids[7];
    enum gc_cause cause;
    unsigned kind;
    enum gc_happening phase;
};

/* For the first six roles. */
const struct gc_pair *gc_pair_of(const struct event *event);
unsigned gc_pair_bit(const struct gc_pair *pair);

/* For the first four roles. */
struct heap heap_of(const struct event *event, const struct value *values);

static inline struct gc_place gc_place_of(const struct event *event)
{
    return (struct gc_place){
        .time_ns = event->time_ns, .steady_ns = event->steady_ns, .file = event->file};
}

#endif
