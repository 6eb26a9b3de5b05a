#include "runtime/threads/turns.h"

#include "runtime/basics/guard.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/renaming.h"
#include "runtime/threads/tracks.h"

/*
 * An idle lane if there is one. Else the one interrupted longest ago, whose writer has jumped away
 * unless handlers are nested as deep as there are lanes.
 */
static struct lane *spare_lane(struct lane *interrupted)
{
    struct lane *best = NULL;
    for (size_t i = 0; i < LANES_PER_TRACK; i++) {
        struct lane *lane = &interrupted->track->lanes[i];
        if (lane != interrupted &&
            (!best || lane->fast.busy < best->fast.busy ||
             (lane->fast.busy == best->fast.busy && lane->turn < best->turn)))
            best = lane;
    }
    return best;
}

static struct lane *take_over_from(struct lane *interrupted)
{
    struct lane *lane = spare_lane(interrupted);
    lane_retire(lane);
    lane->fast.busy = 0;
    lane->fast.origin = interrupted->line.origin;
    lane->line = interrupted->line;
    lane->name_due = interrupted->name_due;
    lane->sequence = interrupted->sequence;
    lane->turn = ++lane->track->turns;
    lane_refresh_window(lane);
    interrupted->fast.limit = 0;
    return lane;
}

struct lane *find_idle_lane(void)
{
    struct guard guard;
    guard_begin(&guard);
    struct lane *lane = (struct lane *)guard.lane;
    if (!lane || !lane->track) {
        struct track *track = tracks_attach();
        lane = track ? &track->lanes[0] : NULL;
        if (track) {
            renaming_watch(track);
            /* Here, so that a first event needs only one guard. */
            lane_take_line(lane);
        }
    } else if (lane->fast.busy) {
        lane = take_over_from(lane);
    }
    guard.lane = (struct tdft_lane *)lane;
    guard_end(&guard);
    return lane;
}
