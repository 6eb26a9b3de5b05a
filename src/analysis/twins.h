/* An event can be stored twice: in its thread's buffer and in the exception buffer. */
#ifndef TDFT_ANALYSIS_TWINS_H
#define TDFT_ANALYSIS_TWINS_H

#include "model/model.h"

enum {
    TWIN_MEMORY = 4
};

struct recent_events {
    struct {
        int64_t steady_ns;
        uint64_t checksum;
        bool is_reserved;
        bool is_single;
    } seen[TWIN_MEMORY];
    unsigned next;
};

/* A zeroed one is ready. free(by_tracepoint.items) releases it. */
struct twins {
    VECTOR(struct recent_events) by_tracepoint;
};

/* Whether the event repeats one from the other buffer. */
bool is_second_copy(struct twins *twins, const struct event *event);

#endif
