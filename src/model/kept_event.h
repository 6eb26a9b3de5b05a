/* An event that outlives the cursor's position. */
#ifndef TDFT_MODEL_KEPT_EVENT_H
#define TDFT_MODEL_KEPT_EVENT_H
#include "model/model.h"

/* A zeroed one holds none, and it can be used again and again. */
struct kept_event {
    struct event event;
    VECTOR(char) bytes;
};

static inline void keep_event(struct kept_event *kept, const struct event *event)
{
    kept->event = *event;
    if (event->tracepoint)
        kept->event.payload.data =
            memcpy(VECTOR_AT(kept->bytes, event->payload.size) - event->payload.size,
                   event->payload.data, event->payload.size);
}

static inline void kept_event_free(struct kept_event *kept)
{
    free(kept->bytes.items);
}

typedef VECTOR(struct kept_event) kept_events;

static inline void kept_events_free(kept_events *events)
{
    for (size_t i = 0; i < events->count; i++)
        kept_event_free(&events->items[i]);
    free(events->items);
}

#endif
