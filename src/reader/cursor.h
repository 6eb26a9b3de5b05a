/* A trace's events, in order. Several cursors may be open on one trace. */
#ifndef TDFT_READER_CURSOR_H
#define TDFT_READER_CURSOR_H

#include "reader/merge.h"
#include "reader/trace.h"

struct cursor;

/* `filter` may be null. Its strings must outlive the cursor. */
struct cursor *cursor_open(struct trace *trace, const struct filter *filter);

/* Null at the end. The event is valid until the next call. */
const struct event *cursor_next(struct cursor *cursor);

/*
 * The next few events, which are valid until the cursor has moved past them all and is used again.
 */
struct event_run cursor_peek(struct cursor *cursor);
/* Moves past some of those. */
void cursor_skip(struct cursor *cursor, size_t count);

void cursor_close(struct cursor *cursor);

#endif
