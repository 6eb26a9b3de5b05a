/*
 * What each trace says of the collector. Snaps of one JVM overlap or leave gaps, so each is read
 * by itself, and so is each kind of buffer.
 */
#ifndef TDFT_REPORTS_GC_GC_TRACES_H
#define TDFT_REPORTS_GC_GC_TRACES_H

#include "analysis/repeats.h"
#include "reports/common/groups.h"
#include "reports/common/report.h"
#include "reports/gc/pause_finder.h"
#include "reports/gc/periods.h"

enum gc_buffer {
    FROM_THREADS,
    FROM_EXCEPTION_BUFFER,
    GC_BUFFER_COUNT
};

/* One incident's trace. */
struct gc_trace {
    struct pause_finder finders[GC_BUFFER_COUNT];
    /* What is no part of a pause. An event that several traces hold is in only one of them. */
    gc_incidental_list incidentals;
    period_list dumps; /* one that has not ended goes on for ever */
    int64_t last_ns;   /* of the events that were read, on the steady clock */
    struct repeats repeats;
};

/* The gc report's state. */
struct gc_traces {
    const struct incidents *incidents;
    VECTOR(struct gc_trace) by_incident;
    struct name_table spaces;
    struct repeats repeats;
};

typedef VECTOR(const struct incident *) gc_incident_list;

static inline const struct gc_trace *gc_trace_of(const struct gc_traces *traces,
                                                 const struct incident *incident)
{
    return &traces->by_incident.items[incident->index];
}

/* As in struct report. */
void gc_traces_start(void *state, const struct scene *scene);
void gc_traces_feed(void *state, const struct event *event, int role,
                    const struct arguments *arguments);
void gc_traces_feed_copy(void *state, const struct event *event, int role,
                         const struct arguments *arguments);
bool is_stop_or_dump(const struct tracepoint *tracepoint);
void gc_traces_feed_stop_or_dump(void *state, const struct event *event);
void gc_traces_note_loss(void *state, const struct event *loss);
void gc_traces_end(void *state);
void gc_traces_release(void *state);

#endif
