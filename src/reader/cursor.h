/* A trace's events, in order. Several cursors may be open on one trace. */
#ifndef TDFT_READER_CURSOR_H
#define TDFT_READER_CURSOR_H

#include "reader/filter.h"
#include "reader/trace.h"

struct cursor;

/* `filter` may be null. Its strings must outlive the cursor. */
struct cursor *cursor_open(struct trace *trace, const struct filter *filter);

/* Null at the end. The event is valid until the next call. */
const struct event *cursor_next(struct cursor *cursor);

void cursor_close(struct cursor *cursor);

#endif
