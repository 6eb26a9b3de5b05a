#include "runtime/threads/record_open.h"

#include "base/invariant.h"
#include "runtime/basics/this_thread.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/losses.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/renaming.h"
#include "runtime/threads/tracks.h"
#include "runtime/threads/turns.h"

enum room record_open_in(struct lane *lane, struct tdft_record *record, uint32_t id, size_t size)
{
    INVARIANT(size <= UINT16_MAX);
    uint64_t ticks = clock_ticks() - lane->line.origin;
    if (ticks >= lane->line.window)
        ticks = renew_clock(lane);
    if (lane->track->pool == POOL_ORDINARY)
        renaming_check(lane, ticks);
    if (lane->fast.used + size > lane->fast.limit && !go_on_in_chunk(lane, size)) {
        enum pool_kind pool = lane->track->pool;
        /* Dropping must stay cheap, since it is what an overloaded program does. */
        if (lane->current == NO_CLAIM && drain_is_on(pool) && streaming_drops() &&
            streaming_is_behind(pool))
            return ROOM_NONE;
        bool needs_care = lane->track->turns > 0 || this_thread.loss_entry || drain_is_on(pool);
        enum room room = needs_care ? change_chunk_undisturbed(lane, size, ticks)
                                    : change_chunk(lane, size, ticks);
        if (room != ROOM_READY)
            return room;
    }
    /*
     * A handler may have moved the thread on meanwhile, and numbered its chunk like our new one.
     * If it had no other lane, it has used ours and left it idle.
     */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (lane->track->pool == POOL_ORDINARY &&
        (tdft_current_lane != &lane->fast || !lane->fast.busy))
        return ROOM_NONE;
    *record = (struct tdft_record){.lane = &lane->fast, .records = lane->fast.records};
    tdft_record_place(record, lane->fast.used, id, ticks, size);
    return ROOM_READY;
}

bool record_open(struct tdft_record *record, uint32_t id, size_t size)
{
    for (;;) {
        struct lane *lane = own_lane();
        if (!lane || lane->fast.busy) {
            if (!find_idle_lane())
                break;
            continue;
        }
        tdft_lane_set_busy(&lane->fast, 1);
        enum room room = lane == own_lane() ? record_open_in(lane, record, id, size) : ROOM_NONE;
        if (room == ROOM_READY)
            return true;
        bool was_displaced = lane != own_lane();
        lane->fast.limit = 0;
        tdft_lane_set_busy(&lane->fast, 0);
        if (room == ROOM_LATER)
            streaming_wait();
        else if (!was_displaced)
            break;
    }
    losses_count_one();
    return false;
}
