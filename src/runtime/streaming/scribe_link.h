/*
 * What a process and its scribe share, in the ring's first page. The scribe works in rounds. Each
 * writes all that was recorded before it began, so a chunk is free once a later round is done.
 */
#ifndef TDFT_RUNTIME_STREAMING_SCRIBE_LINK_H
#define TDFT_RUNTIME_STREAMING_SCRIBE_LINK_H

#include "base/atomic.h"
#include "control/control.h"

struct scribe_link {
    uint32_t is_ready;    /* the process has begun to record */
    uint32_t is_kept;     /* the ring is to stay when the stream is whole */
    uint32_t is_deferred; /* the ring wraps, and is written only when the process has ended */
    uint32_t is_called;   /* set by a writer, cleared by the scribe */
    uint32_t rounds_begun;
    uint32_t rounds_done;
    uint32_t pulse; /* changes while a long round makes headway */
    int32_t error;  /* an errno, from either side. It ends the stream */
};

enum {
    LINK_OFFSET = CONTROL_OFFSET - 64
};

_Static_assert(sizeof(struct recorder_header) <= LINK_OFFSET &&
                   LINK_OFFSET + sizeof(struct scribe_link) <= CONTROL_OFFSET,
               "the link lies between the header and the control block");

static inline struct scribe_link *link_in(void *ring)
{
    return (void *)((char *)ring + LINK_OFFSET);
}

/* The first round that will see all that this thread has recorded. */
static inline uint32_t link_next_round(struct scribe_link *link)
{
    /* Pairs with the scribe's increment. A plain load would publish nothing. */
    return FETCH_ADD(link->rounds_begun, 0) + 1;
}

/* Also true if it never will be, since nothing is gained by waiting then. */
static inline bool link_round_is_over(const struct scribe_link *link, uint32_t round)
{
    /* Pairs with the release at the end of a round: the scribe has finished reading. */
    return (int32_t)(LOAD_ACQUIRE(link->rounds_done) - round) >= 0 || LOAD_RELAXED(link->error);
}

void link_call_scribe(struct scribe_link *link);

/* Waits for the next round. If the scribe gives no sign of life for long, ends the stream. */
void link_await_round(struct scribe_link *link);

#endif
