/*
 * A cursor that merges on a second core. Reading adds to the trace, so while one is open, look
 * only at events and what they point to, and open no other cursor on that trace.
 */
#ifndef TDFT_READER_READ_AHEAD_H
#define TDFT_READER_READ_AHEAD_H

#include "reader/cursor.h"

struct read_ahead;

/* Without `uses_thread` it is an ordinary cursor, and has none of those limits. */
struct read_ahead *read_ahead_open(struct trace *trace, const struct filter *filter,
                                   bool uses_thread);

/* Null at the end. The event is valid until the next call. */
const struct event *read_ahead_next(struct read_ahead *ahead);

/* The same for an array of events. */
const struct event *read_ahead_next_many(struct read_ahead *ahead, size_t *count);

void read_ahead_close(struct read_ahead *ahead);

#endif
