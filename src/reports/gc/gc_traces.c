#include "reports/gc/gc_traces.h"

#include "analysis/tracepoint_ids.h"

enum {
    STOP_ID = 371,
    RESUMPTION_ID = 376,

    BACKOUT_ID = 63
};

void gc_traces_start(void *state, const struct scene *scene)
{
    struct gc_traces *traces = state;
    traces->incidents = &scene->incidents;
    VECTOR_EXTEND(traces->by_incident, scene->incidents.all.count);
    for (size_t i = 0; i < traces->by_incident.count; i++) {
        struct gc_trace *trace = &traces->by_incident.items[i];
        trace->finders[FROM_EXCEPTION_BUFFER].is_of_exception_buffer = true;
    }
}

/* Null if another file of the same incident gives the event. */
static struct gc_trace *trace_for(struct gc_traces *traces, const struct event *event)
{
    const struct incident *incident = incident_of(traces->incidents, event);
    struct gc_trace *trace = &traces->by_incident.items[incident->index];
    if (is_set_aside(traces->incidents, event) ||
        (!incident->is_snap && is_repeat(&trace->repeats, event)))
        return NULL;
    trace->last_ns = event->steady_ns;
    return trace;
}

static void add_incidental(struct gc_traces *traces, struct gc_trace *trace,
                           const struct event *event, int role, const struct value *values)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    struct gc_incidental incidental = {.place = gc_place_of(event),
                                       .is_from_snap =
                                           incident_of(traces->incidents, event)->is_snap};
    if (role == GC_TROUBLE) {
        if (tracepoint->id == BACKOUT_ID && slice_is(values[0].text, "false"))
            return;
        incidental.what = GC_TROUBLED;
        incidental.amount = tracepoint->id;
        incidental.name = tracepoint->definition->name;
    } else if (role == GC_FAILED_ALLOCATION) {
        incidental.what = GC_FAILED_TO_ALLOCATE;
        incidental.amount = (double)values[0].bits;
        incidental.name =
            name_table_find(&traces->spaces, slice_of(shortened(values[2].text).text))->text;
    } else {
        /* The JVM also traces an attempt to resize that changes nothing. */
        if (values[0].bits == 0)
            return;
        incidental.what = role == GC_EXPANSION ? GC_EXPANDED : GC_CONTRACTED;
        incidental.amount = (double)values[0].bits;
    }
    *VECTOR_PUSH(trace->incidentals) = incidental;
}

static void feed(struct gc_traces *traces, const struct event *event, int role,
                 const struct value *values, bool is_copy)
{
    struct gc_trace *trace = trace_for(traces, event);
    if (!trace)
        return;
    if (role >= GC_EXPANSION) {
        if (!is_repeat(&traces->repeats, event) && !is_copy)
            add_incidental(traces, trace, event, role, values);
        return;
    }
    pause_finder_feed(&trace->finders[event->is_reserved], event, role, values);
    for (size_t i = 0; role == GC_KICKOFF && !event->is_reserved && i < GC_BUFFER_COUNT; i++)
        pause_finder_note_kickoff(&trace->finders[i], event);
}

void gc_traces_feed(void *state, const struct event *event, int role,
                    const struct arguments *arguments)
{
    feed(state, event, role, arguments->values, false);
}

void gc_traces_feed_copy(void *state, const struct event *event, int role,
                         const struct arguments *arguments)
{
    feed(state, event, role, arguments->values, true);
}

bool is_stop_or_dump(const struct tracepoint *tracepoint)
{
    uint32_t id = tracepoint->id;
    if (is_of_component(tracepoint, "j9vm"))
        return (id == STOP_ID || id == RESUMPTION_ID) && type_is_exit(tracepoint->type);
    return begins_or_ends_dump(tracepoint);
}

static void note_dump(period_list *dumps, const struct event *event)
{
    struct period *last = dumps->count > 0 ? &dumps->items[dumps->count - 1] : NULL;
    if (last && last->to_ns == INT64_MAX)
        last->to_ns = event->steady_ns;
    if (event->tracepoint->id == DUMP_BEGINS)
        *VECTOR_PUSH(*dumps) = (struct period){event->steady_ns, INT64_MAX};
}

void gc_traces_feed_stop_or_dump(void *state, const struct event *event)
{
    struct gc_trace *trace = trace_for(state, event);
    uint32_t id = event->tracepoint->id;
    if (trace && (id == DUMP_BEGINS || id == DUMP_ENDS))
        note_dump(&trace->dumps, event);
    for (size_t i = 0; trace && !event->is_reserved && i < GC_BUFFER_COUNT; i++) {
        if (id == STOP_ID)
            pause_finder_note_stop(&trace->finders[i], event);
        else if (id == RESUMPTION_ID)
            pause_finder_note_resumption(&trace->finders[i], event);
    }
}

void gc_traces_note_loss(void *state, const struct event *loss)
{
    struct gc_traces *traces = state;
    struct gc_trace *trace =
        &traces->by_incident.items[incident_of(traces->incidents, loss)->index];
    pause_finder_note_loss(&trace->finders[loss->is_reserved]);
}

void gc_traces_end(void *state)
{
    struct gc_traces *traces = state;
    for (size_t i = 0; i < traces->by_incident.count; i++) {
        for (size_t j = 0; j < GC_BUFFER_COUNT; j++)
            pause_finder_finish(&traces->by_incident.items[i].finders[j]);
    }
}

void gc_traces_release(void *state)
{
    struct gc_traces *traces = state;
    for (size_t i = 0; i < traces->by_incident.count; i++) {
        struct gc_trace *trace = &traces->by_incident.items[i];
        for (size_t j = 0; j < GC_BUFFER_COUNT; j++)
            pause_finder_free(&trace->finders[j]);
        free(trace->incidentals.items);
        free(trace->dumps.items);
        free(trace->repeats.by_thread.items);
    }
    free(traces->by_incident.items);
    name_table_free(&traces->spaces);
    free(traces->repeats.by_thread.items);
}
