/* The last few of a run of events. */
#ifndef TDFT_MODEL_LAST_EVENTS_H
#define TDFT_MODEL_LAST_EVENTS_H

#include "model/kept_event.h"

/* A zeroed one is empty. kept_events_free(&kept) releases it. */
struct last_events {
    kept_events kept; /* a circle, once it is full */
    uint64_t fed;
};

/* `limit` must be the same each time. */
static inline void last_events_feed(struct last_events *last, const struct event *event,
                                    size_t limit)
{
    size_t slot = last->fed++ % limit;
    keep_event(VECTOR_AT(last->kept, slot), event);
}

/* Oldest first, below `kept.count`. */
static inline const struct event *last_events_at(const struct last_events *last, size_t index)
{
    return &last->kept.items[(last->fed + index) % last->kept.count].event;
}

/* Null if it is empty. */
static inline const struct event *last_events_newest(const struct last_events *last)
{
    return last->kept.count > 0 ? last_events_at(last, last->kept.count - 1) : NULL;
}

#endif
