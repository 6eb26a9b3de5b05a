/* The general path's way to a place for a record: it renews clocks and changes chunks. */
#ifndef TDFT_RUNTIME_LANES_H
#define TDFT_RUNTIME_LANES_H

#include "runtime/tracks.h"

enum room {
    ROOM_READY,
    ROOM_NONE,
    ROOM_LATER /* once the drain has caught up */
};

/*
 * Like tdft_record_begin, but false only if the event had to be dropped. It has been counted
 * then.
 */
bool record_open(struct tdft_record *record, uint32_t id, size_t size);

/* The same in a lane that the caller has made busy, without counting. */
enum room record_open_in(struct lane *lane, struct tdft_record *record, uint32_t id, size_t size);

/* Notes the calling thread's id and name in the lane if either has changed. */
void lane_set_thread(struct lane *lane, uint64_t thread);

/* Opens or closes the inline path after a change to the thread's suspension count. */
void lane_refresh_window(struct lane *lane);

/* The calling thread's lane, or null. One that a fork has wiped counts as none. */
static inline struct lane *own_lane(void)
{
    struct lane *lane = (struct lane *)tdft_current_lane;
    return lane && lane->track ? lane : NULL;
}

#endif
