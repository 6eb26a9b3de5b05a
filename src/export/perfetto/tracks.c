#include "export/perfetto/tracks.h"

#include "export/viewers.h"

static struct sink *begin_track(struct packets *packets, const struct event *event, uint64_t id)
{
    struct sink *out = packet_begin(packets, event->steady_ns, PACKET_TRACK_DESCRIPTOR);
    proto_number(out, TRACK_UUID, id);
    return out;
}

static uint64_t process_track(struct viewer_tracks *tracks, struct packets *packets,
                              const struct event *event)
{
    const struct process *process = event_process(event);
    uint64_t *id = VECTOR_AT(tracks->of_processes, process->index);
    if (*id)
        return *id;
    struct sink name = sink_growing();
    put_viewer_process_name(&name, process);
    struct sink *out = begin_track(packets, event, *id = ++tracks->last_id);
    size_t description = proto_open(out, TRACK_PROCESS);
    proto_number(out, PROCESS_PID, viewer_pid(process));
    proto_text(out, PROCESS_NAME, sink_slice(&name));
    proto_close(out, description);
    packet_end(packets);
    sink_free(&name);
    return *id;
}

uint64_t thread_track(struct viewer_tracks *tracks, struct packets *packets,
                      const struct event *event)
{
    const struct thread *thread = event_thread(event);
    struct thread_track *track = VECTOR_AT(tracks->of_threads, thread->index);
    if (track->writer == event->writer)
        return track->id;
    process_track(tracks, packets, event);
    *track = (struct thread_track){track->id ? track->id : ++tracks->last_id, event->writer};
    struct sink *out = begin_track(packets, event, track->id);
    size_t description = proto_open(out, TRACK_THREAD);
    proto_number(out, THREAD_PID, viewer_pid(thread->process));
    proto_number(out, THREAD_TID, viewer_tid(thread));
    proto_text(out, THREAD_NAME, slice_of(viewer_thread_name(event->writer)));
    proto_close(out, description);
    packet_end(packets);
    return track->id;
}

uint64_t first_counter_track(struct viewer_tracks *tracks, struct packets *packets,
                             const struct event *event)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    uint64_t *first = VECTOR_AT(tracks->of_counters, tracepoint->index);
    if (*first)
        return *first;
    uint64_t parent = process_track(tracks, packets, event);
    *first = tracks->last_id + 1;
    struct sink name = sink_growing();
    for (size_t i = 0; i < tracepoint->argument_count; i++) {
        sink_rewind(&name, 0);
        sink_printf(&name, "%s %s", tracepoint_name(tracepoint), tracepoint->arguments[i].name);
        struct sink *out = begin_track(packets, event, ++tracks->last_id);
        proto_number(out, TRACK_PARENT, parent);
        proto_text(out, TRACK_NAME, sink_slice(&name));
        proto_close(out, proto_open(out, TRACK_COUNTER));
        packet_end(packets);
    }
    sink_free(&name);
    return *first;
}

void viewer_tracks_free(struct viewer_tracks *tracks)
{
    free(tracks->of_processes.items);
    free(tracks->of_threads.items);
    free(tracks->of_counters.items);
}
