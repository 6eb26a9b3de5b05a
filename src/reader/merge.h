/*
 * Strands merged into one order: by steady time among those that share a clock, and by wall time
 * between clocks. A strand is opened only when its first event may be due.
 */
#ifndef TDFT_READER_MERGE_H
#define TDFT_READER_MERGE_H

#include "reader/filter.h"

struct merge;

struct event_run {
    const struct event **events;
    size_t count;
};

struct merge *merge_open(const struct model *model, const struct stretch *stretches, size_t count,
                         enum tie_rule tie_rule);
/*
 * Empty at the end. The events are valid until the next call, and the caller may change the list.
 */
struct event_run merge_next(struct merge *merge);
void merge_close(struct merge *merge);

#endif
