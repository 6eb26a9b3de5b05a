/* A trace's events, merged by time. Several cursors may be open on one trace. */
#ifndef TDFT_READER_CURSOR_H
#define TDFT_READER_CURSOR_H

#include "reader/trace.h"

/* A zeroed filter passes everything. Losses pass whichever tracepoints are chosen. */
struct filter {
    bool has_from;
    bool has_to;
    int64_t from_ns;
    int64_t to_ns;         /* inclusive */
    const char *threads;   /* ids or name patterns, separated by commas */
    const char *selection; /* in the option language */
    const struct process *process;
    bool (*wants)(const struct tracepoint *tracepoint, const void *context);
    const void *context;
    /* Only the last `tail` of the events that pass all the above. This costs a pass. */
    bool has_tail;
    bool tail_is_per_thread;
    uint64_t tail;
};

struct cursor;

/* `filter` may be null. Its strings must outlive the cursor. */
struct cursor *cursor_open(struct trace *trace, const struct filter *filter);

/* Null at the end. The event is valid until the next call. */
const struct event *cursor_next(struct cursor *cursor);

void cursor_close(struct cursor *cursor);

#endif
