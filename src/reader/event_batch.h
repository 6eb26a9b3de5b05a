/* A run of events with their own copy of the payloads, so that another thread can use them. */
#ifndef TDFT_READER_EVENT_BATCH_H
#define TDFT_READER_EVENT_BATCH_H

#include "reader/cursor.h"

enum {
    BATCH_EVENTS = 4096,
    BATCH_BYTES = 192 * 1024,
    PAYLOAD_LIMIT = 65536
};

_Static_assert((int)PAYLOAD_SLACK >= SHORTCUT_SLACK, "shortcuts render straight from a batch");

struct event_batch {
    size_t count;
    struct event events[BATCH_EVENTS];
    char payloads[BATCH_BYTES + PAYLOAD_LIMIT + PAYLOAD_SLACK];
};

/* False if the cursor had no more events. */
bool event_batch_fill(struct event_batch *batch, struct cursor *cursor);

#endif
