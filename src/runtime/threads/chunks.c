#include "runtime/threads/chunks.h"

#include "base/invariant.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/losses.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/tracks.h"

/*
 * Readying all pages of a large chunk at once would stall one event: for tens of microseconds in
 * the ring's first lap, and later for a miss of the TLB on each page. So a writer stops after each
 * step of these sizes, and readies as much for the chunks to come.
 */
enum {
    POPULATING_STEP = 4096,
    PREFETCHING_STEP = 4 * 4096
};

static uint32_t next_limit(const struct lane *lane, size_t reached)
{
    uint32_t capacity = pool_capacity(lane->current);
    size_t stop = reached + (pool_is_in_first_lap() ? POPULATING_STEP : PREFETCHING_STEP);
    return lane->track->pool == POOL_ORDINARY && stop < capacity ? (uint32_t)stop : capacity;
}

bool go_on_in_chunk(struct lane *lane, size_t size)
{
    size_t end = lane->fast.used + size;
    if (end > lane_capacity(lane))
        return false;
    if (pool_is_in_first_lap())
        pool_populate_ahead(POPULATING_STEP);
    else
        pool_prefetch_ahead(end > PREFETCHING_STEP ? end - PREFETCHING_STEP : 0, PREFETCHING_STEP);
    lane->fast.limit = next_limit(lane, end);
    return true;
}

/* Each step leaves the lane owning no chunk twice, in case a handler jumps out between two. */
static void close_chunk(struct lane *lane)
{
    claim_t closed = lane->current;
    claim_t oldest = lane->previous;
    lane->fast.limit = 0;
    if (closed == NO_CLAIM)
        return;
    if (!drain_is_on(lane->track->pool))
        pool_seal(closed);
    STORE_RELAXED(lane->current, NO_CLAIM);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    STORE_RELAXED(lane->previous, closed);
    drain_note_closed(closed);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    pool_release(oldest);
}

static void open_chunk(struct lane *lane, claim_t claim, uint64_t ticks)
{
    const struct track *track = lane->track;
    struct chunk_header *chunk = pool_chunk(claim);
    STORE_RELAXED(lane->current, claim);
    chunk->sequence = lane->sequence + 1;
    chunk->thread = track->thread;
    memcpy(chunk->thread_name, track->name, sizeof chunk->thread_name);
    chunk->clock = lane->line.record;
    chunk->wall_offset_ns = lane->line.wall_offset_ns;
    chunk->first_ns = clock_record_time(&lane->line.record, (uint32_t)ticks);
    chunk->last_ns = INT64_MAX;
    chunk->track = track->number;
    pool_publish(claim, track->pool == POOL_RESERVED ? BLOCK_RESERVED_EVENTS : BLOCK_EVENTS);
    if (drain_is_on(track->pool))
        drain_watch(claim, track->pool);
    /* Only now, so that a handler never skips a number whose chunk may not come to exist. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    lane->sequence++;
    lane->fast.records = (unsigned char *)(chunk + 1);
    lane->fast.used = 0;
    lane->fast.limit = next_limit(lane, 0);
}

static claim_t take_scarce_units(struct lane *lane, uint32_t least)
{
    struct guard guard;
    guard_begin(&guard);
    tracks_sweep_all();
    claim_t claim = pool_take(lane->track->pool, least, least);
    if (claim == NO_CLAIM && claim_count(lane->previous) >= least) {
        lane_retire(lane);
        claim = pool_take(lane->track->pool, least, least);
    }
    guard_end(&guard);
    return claim;
}

enum room change_chunk(struct lane *lane, size_t size, uint64_t ticks)
{
    const struct track *track = lane->track;
    bool is_reserved = track->pool == POOL_RESERVED;
    uint64_t lost = is_reserved ? 0 : losses_pending();
    struct record_draft lost_note = {
        .id = RECORD_LOST, .ticks = (uint32_t)ticks, .fixed = BYTES_OF(lost)};
    size += lost ? draft_size(&lost_note) : 0;
    /* A name that fills the header may be cut there, so the first record repeats it. */
    bool has_long_name = track->name[THREAD_NAME_SIZE - 1] != '\0';
    struct record_draft name_note;
    if (has_long_name) {
        name_note = draft_thread_note(track);
        size += draft_size(&name_note);
    }
    uint32_t least =
        pool_units_for(size > recorder.startup.buffer_size ? size : recorder.startup.buffer_size);
    close_chunk(lane);
    bool is_streaming = drain_is_on(track->pool);
    if (is_streaming && streaming_is_behind(track->pool))
        return streaming_drops() ? ROOM_NONE : ROOM_LATER;
    uint32_t last_count = claim_count(lane->previous);
    claim_t claim =
        pool_take(track->pool, least,
                  is_reserved ? pool_reserved_share(least, last_count) : pool_share(last_count));
    if (claim == NO_CLAIM)
        claim = take_scarce_units(lane, least);
    if (claim == NO_CLAIM)
        return is_streaming && drain_backlog(track->pool) > 0 && !streaming_drops() ? ROOM_LATER
                                                                                    : ROOM_NONE;
    INVARIANT(size <= pool_capacity(claim));
    open_chunk(lane, claim, ticks);
    if (has_long_name)
        append_note(lane, &name_note);
    if (lost && append_note(lane, &lost_note))
        losses_reported(lost);
    return ROOM_READY;
}

enum room change_chunk_undisturbed(struct lane *lane, size_t size, uint64_t ticks)
{
    struct guard guard;
    guard_begin(&guard);
    enum room room = ROOM_READY;
    struct track *track = lane->track;
    if (track->pool == POOL_RESERVED || guard.lane == &lane->fast) {
        /* The lanes left behind hold the newest history until this one has filled a chunk. */
        for (size_t i = 0; lane->current != NO_CLAIM && i < LANES_PER_TRACK; i++) {
            if (!track->lanes[i].fast.busy)
                lane_retire(&track->lanes[i]);
        }
        room = change_chunk(lane, size, ticks);
    }
    guard_end(&guard);
    return room;
}
