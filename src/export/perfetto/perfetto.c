/* Perfetto's own format. Each stored event gives one track event. */
#include "export/export.h"

#include "analysis/calls.h"
#include "defs/known/known.h"
#include "export/perfetto/annotations.h"
#include "export/perfetto/sample_packets.h"
#include "export/perfetto/tracks.h"
#include "export/viewers.h"

struct perfetto {
    struct packets packets;
    struct viewer_tracks tracks;
    struct sample_log sample_log;
    struct event_row row;
    int64_t now_ns;
    const char *span_name;
};

static struct sink *begin_event(struct perfetto *perfetto, enum track_event_type type,
                                uint64_t track)
{
    struct sink *out = packet_begin(&perfetto->packets, perfetto->now_ns, PACKET_TRACK_EVENT);
    proto_number(out, EVENT_TYPE, type);
    proto_number(out, EVENT_TRACK, track);
    return out;
}

static void on_opened(void *context, struct call *call, const struct call *parent,
                      const struct event *entry)
{
    (void)parent, (void)entry;
    ((struct perfetto *)context)->span_name = call->name;
}

/* Calls that are open at the end get no end, and Perfetto shows that they did not finish. */
static void on_closed(void *context, const struct call *call, const struct event *exit)
{
    struct perfetto *perfetto = context;
    if (exit)
        return;
    begin_event(perfetto, EVENT_ENDS,
                perfetto->tracks.of_threads.items[call->writer->thread->index].id);
    annotate_unfinished(&perfetto->packets);
    packet_end(&perfetto->packets);
}

static void put_counters(struct perfetto *perfetto, const struct event *event)
{
    const struct arguments *arguments = &perfetto->row.arguments;
    uint64_t first_track = first_counter_track(&perfetto->tracks, &perfetto->packets, event);
    for (size_t i = 0; i < arguments->count; i++) {
        struct field value = argument_field(&perfetto->row, i);
        struct sink *out = begin_event(perfetto, EVENT_COUNTS, first_track + i);
        if (value.type == FIELD_INTEGER)
            proto_number(out, EVENT_COUNTER, (uint64_t)value.integer);
        else
            proto_real(out, EVENT_REAL_COUNTER,
                       value.type == FIELD_REAL ? value.real : (double)arguments->values[i].bits);
        packet_end(&perfetto->packets);
    }
}

static void put_event(struct perfetto *perfetto, struct calls *calls, const struct event *event)
{
    static const enum track_event_type types[] = {[PLACED_INSTANT] = EVENT_IS_INSTANT,
                                                  [PLACED_OPENING] = EVENT_BEGINS,
                                                  [PLACED_CLOSING] = EVENT_ENDS};
    struct packets *packets = &perfetto->packets;
    const struct tracepoint *tracepoint = event->tracepoint;
    perfetto->now_ns = event->steady_ns;
    uint64_t track = thread_track(&perfetto->tracks, packets, event);
    enum track_event_type type = types[calls_feed(calls, event).kind];
    struct sink *out = begin_event(perfetto, type, track);
    if (type != EVENT_ENDS) {
        const char *own_name = tracepoint ? tracepoint_name(tracepoint) : "Lost";
        const char *name = type == EVENT_BEGINS ? perfetto->span_name : own_name;
        const char *category = tracepoint ? tracepoint->component->name : "lost";
        proto_number(out, EVENT_NAME, intern_text(packets, INTERNED_EVENT_NAME, slice_of(name)));
        proto_number(out, EVENT_CATEGORY,
                     intern_text(packets, INTERNED_CATEGORY, slice_of(category)));
    }
    event_row_set(&perfetto->row, event);
    annotate_event(packets, &perfetto->row, type == EVENT_ENDS);
    packet_end(packets);
    if (type == EVENT_IS_INSTANT && is_counter(event, &perfetto->row.arguments))
        put_counters(perfetto, event);
}

static void put_clock(struct sink *out, enum builtin_clock clock, int64_t time_ns)
{
    size_t reading = proto_open(out, SNAPSHOT_CLOCK);
    proto_number(out, READING_CLOCK, clock);
    proto_number(out, READING_TIMESTAMP, (uint64_t)time_ns);
    proto_close(out, reading);
}

/* Ties time 0 to the wall clock. */
static void start_clock(struct packets *packets, const struct event *first)
{
    packets->start_ns = first->steady_ns;
    struct sink *out = packet_begin(packets, first->steady_ns, PACKET_CLOCK_SNAPSHOT);
    put_clock(out, BUILTIN_BOOTTIME, 0);
    if (process_has_dates(event_process(first)))
        put_clock(out, BUILTIN_REALTIME, first->time_ns);
    packet_end(packets);
}

bool export_perfetto(const struct export_job *job)
{
    struct perfetto perfetto = {
        .packets = {.output = output_to(job->fd), .new_entries = sink_growing()}};
    struct packets *packets = &perfetto.packets;
    event_row_open(&perfetto.row);
    sample_log_init(&perfetto.sample_log);
    if (job->trace->model.known.count == 0)
        add_known_modules(&job->trace->model.known);

    struct calls *calls = calls_create((struct call_observer){&perfetto, on_opened, on_closed});
    struct cursor *cursor = cursor_open(job->trace, job->filter);
    for (const struct event *event;
         output_keep_up(&packets->output) && (event = cursor_next(cursor));) {
        if (!packets->has_begun)
            start_clock(packets, event);
        put_event(&perfetto, calls, event);
        samples_feed_any(&perfetto.sample_log.samples, event);
    }
    cursor_close(cursor);
    write_samples(packets, &perfetto.sample_log);
    calls_warn_if_too_deep(calls, job->trace);

    calls_destroy(calls);
    sample_log_free(&perfetto.sample_log);
    event_row_close(&perfetto.row);
    viewer_tracks_free(&perfetto.tracks);
    packets_free(packets);
    return output_finish(&packets->output);
}
