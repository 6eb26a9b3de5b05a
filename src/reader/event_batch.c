#include "reader/event_batch.h"

bool event_batch_fill(struct event_batch *batch, struct cursor *cursor)
{
    size_t used = 0;
    size_t count = 0;
    for (const struct event *event;
         count < BATCH_EVENTS && used < BATCH_BYTES && (event = cursor_next(cursor)); count++) {
        batch->events[count] = *event;
        if (event->tracepoint) {
            batch->events[count].payload.data =
                memcpy(batch->payloads + used, event->payload.data, event->payload.size);
            used += event->payload.size;
        }
    }
    batch->count = count;
    return count > 0;
}
