/*
 * Strands merged into one order: by steady time among those that share a clock, and by wall time
 * between clocks. A strand is opened only when its first event may be due.
 */
#ifndef TDFT_READER_MERGE_H
#define TDFT_READER_MERGE_H

#include "reader/filter.h"

struct merge;

struct merge *merge_open(const struct model *model, const struct stretch *stretches, size_t count,
                         enum tie_rule tie_rule);
/* Null at the end. The event is valid until the next call. */
const struct event *merge_next(struct merge *merge);
void merge_close(struct merge *merge);

#endif
