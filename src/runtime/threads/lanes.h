/* A lane is where a thread writes: a chunk, a place in it, and a clock line. */
#ifndef TDFT_RUNTIME_THREADS_LANES_H
#define TDFT_RUNTIME_THREADS_LANES_H

#include "runtime/basics/clock.h"
#include "runtime/ring/pool.h"

#include <tdftrace/generated.h>

struct lane {
    struct tdft_lane fast; /* first, so that tdft_current_lane points at the whole */
    struct track *track;
    claim_t current;
    claim_t previous; /* stays pinned, since `current` may be all but empty */
    uint64_t sequence;
    uint64_t turn; /* when it last became the thread's lane */
    struct clock_line line;
    uint64_t name_due;     /* the counter at which to look at the thread's name again */
    uint64_t quick_window; /* like fast.window, but open whatever the clock is */
};

/* Lets go of the lane's chunks. */
void lane_retire(struct lane *lane);

/* Sets how long the inline path is open, after a change to the line, `name_due` or suspension. */
void lane_refresh_window(struct lane *lane);

/* What `fast.limit` may rise to. It is lower while the writer has to stop on the way. */
static inline uint32_t lane_capacity(const struct lane *lane)
{
    return lane->fast.limit ? pool_capacity(lane->current) : 0;
}

/* The calling thread's lane, or null. One that a fork has wiped counts as none. */
static inline struct lane *own_lane(void)
{
    struct lane *lane = (struct lane *)tdft_current_lane;
    return lane && lane->track ? lane : NULL;
}

#endif
