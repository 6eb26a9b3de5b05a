#include "reader/event_batch.h"

/* Gives the size of the payload. */
static inline size_t copy_event(struct event *copy, char *payload, const struct event *event)
{
    *copy = *event;
    if (!event->tracepoint)
        return 0;
    struct slice bytes = event->payload;
    copy->payload.data = payload;
    /* Whole steps, since sizes vary and a fixed one is fastest. */
    memcpy(payload, bytes.data, PAYLOAD_SLACK);
    for (size_t done = PAYLOAD_SLACK; done < bytes.size; done += PAYLOAD_SLACK)
        memcpy(payload + done, bytes.data + done, PAYLOAD_SLACK);
    return bytes.size;
}

bool event_batch_fill(struct event_batch *batch, struct cursor *cursor)
{
    size_t used = 0;
    size_t count = 0;
    for (struct event_run run;
         count < BATCH_EVENTS && used < BATCH_BYTES && (run = cursor_peek(cursor)).count > 0;) {
        size_t taken = 0;
        for (; taken < run.count && count < BATCH_EVENTS && used < BATCH_BYTES; taken++)
            used += copy_event(&batch->events[count++], batch->payloads + used, run.events[taken]);
        cursor_skip(cursor, taken);
    }
    batch->count = count;
    return count > 0;
}
