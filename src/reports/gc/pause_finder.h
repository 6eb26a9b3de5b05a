/*
 * Turns events into pauses as the verbose log counts them: one for each stop of the world that has
 * a collection inside, or that starts concurrent marking.
 */
#ifndef TDFT_REPORTS_GC_PAUSE_FINDER_H
#define TDFT_REPORTS_GC_PAUSE_FINDER_H

#include "reports/gc/gc_events.h"

/* From j9vm.371 to j9vm.376 on one thread. */
struct stop {
    const struct thread *thread; /* null if the world is not known to be stopped */
    struct gc_place start;
    unsigned nested;
    bool is_after_kickoff;
};

/* Where the collector is. All of it is forgotten when events were lost. */
struct gc_state {
    struct stop stop;
    const struct thread *kickoff_thread; /* until its next stop */
    struct gc_pause pause;
    bool has_pause;
    unsigned open_pairs;
    int64_t end_ns;  /* of the latest pair */
    bool after_step; /* that pair was one of balanced's scheduled steps */
    const struct gc_pair *phase;
    int64_t phase_start_ns;
    enum gc_cause next_cause;
};

/* A zeroed one is ready. */
struct pause_finder {
    /*
     * The exception buffer has no stops, and threads keep only some. There they part and join
     * pauses, but all lengths are measured alike, by the collector's own events.
     */
    bool is_of_exception_buffer;
    const struct tracepoint *opener; /* of its first pause */
    bool has_events;
    bool has_cause;
    bool is_metronome;
    struct gc_state now;
    gc_pause_list pauses;
    gc_incidental_list incidentals; /* phases and kickoffs */
};

/* For the roles before GC_EXPANSION. */
void pause_finder_feed(struct pause_finder *finder, const struct event *event, int role,
                       const struct value *values);

/* These three are for events from threads' buffers, whichever buffer the finder reads. */
void pause_finder_note_kickoff(struct pause_finder *finder, const struct event *event);
void pause_finder_note_stop(struct pause_finder *finder, const struct event *event);
void pause_finder_note_resumption(struct pause_finder *finder, const struct event *event);

void pause_finder_note_loss(struct pause_finder *finder);

/* After the last event. If `now.has_pause` is then still set, that pause had not ended. */
void pause_finder_finish(struct pause_finder *finder);
void pause_finder_free(struct pause_finder *finder);

#endif
