/* Two Snaps of one JVM both hold whatever a thread had not overwritten in between. */
#ifndef TDFT_ANALYSIS_REPEATS_H
#define TDFT_ANALYSIS_REPEATS_H

#include "reader/cursor.h"

/* A thread's events that have one time. A coarse clock gives many. */
struct same_tick {
    uint64_t ticks;
    uint32_t file;
    size_t in_this_file;
    size_t in_any_file;
};

/* A zeroed one is ready. free(by_thread.items) releases it. */
struct repeats {
    VECTOR(struct same_tick) by_thread;
};

/* Whether another file has already given this event. A loss is never a repeat. */
bool is_repeat(struct repeats *repeats, const struct event *event);

/* The first file to repeat an event that passes the filter, or null. */
const char *find_file_with_repeats(struct trace *trace, const struct filter *filter);

#endif
