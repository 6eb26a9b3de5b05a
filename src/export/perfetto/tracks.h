/* The tracks of processes, threads and counters. Each is described when it is first asked for. */
#ifndef TDFT_EXPORT_PERFETTO_TRACKS_H
#define TDFT_EXPORT_PERFETTO_TRACKS_H

#include "export/perfetto/packets.h"
#include "model/model.h"

struct thread_track {
    uint64_t id;
    const struct thread_name *writer;
};

/* A zeroed one is empty. */
struct viewer_tracks {
    uint64_t last_id;
    VECTOR(uint64_t) of_processes;
    VECTOR(struct thread_track) of_threads;
    VECTOR(uint64_t) of_counters; /* by tracepoint: that of its first argument */
};

/* Both may write packets, so call them between packets. */
uint64_t thread_track(struct viewer_tracks *tracks, struct packets *packets,
                      const struct event *event);
/* That of the event's first argument. The others follow it. */
uint64_t first_counter_track(struct viewer_tracks *tracks, struct packets *packets,
                             const struct event *event);

void viewer_tracks_free(struct viewer_tracks *tracks);

#endif
