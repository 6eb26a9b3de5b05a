/*
 * A signal handler that finds its thread's lane busy leaves that lane and its chunk to the
 * interrupted writer, and moves the thread to another. Nothing waits for the writer to come back,
 * so a siglongjmp costs one event and leaves one lane behind, which is reused when all are taken.
 */
#include "runtime/lanes.h"

#include "layout/records.h"
#include "runtime/losses.h"
#include "runtime/recorder.h"
#include "runtime/streaming.h"

enum {
    SWEPT_PER_RENEWAL = 16,
    CHUNKS_THAT_CHECK_THE_NAME = 3
};

void lane_refresh_window(struct lane *lane)
{
    bool is_open = clock_uses_counter() && this_thread.suspend_count >= 0;
    lane->fast.window = is_open ? lane->line.window : 0;
}

/* Without room for it, closes the lane so that the next chunk's header says the same. */
static bool append_note(struct lane *lane, const struct record_draft *draft)
{
    uint32_t end = lane->fast.used + (uint32_t)draft_size(draft);
    if (end > lane->fast.limit) {
        lane->fast.limit = 0;
        return false;
    }
    draft_write(draft, lane->fast.records + lane->fast.used);
    lane->fast.used = end;
    /* Pairs with the acquire in chunk_published_size. */
    STORE_RELEASE(pool_chunk(lane->current)->end, end);
    return true;
}

void lane_set_thread(struct lane *lane, uint64_t thread)
{
    struct track *track = lane->track;
    char name[THREAD_NAME_SIZE];
    own_thread_name(name);
    if (thread == track->thread && memcmp(name, track->name, sizeof name) == 0)
        return;
    track->thread = thread;
    memcpy(track->name, name, sizeof name);
    append_note(lane, &(struct record_draft){.id = RECORD_THREAD,
                                             .fixed = BYTES_OF(track->thread),
                                             .bytes = slice_of(name)});
}

static uint64_t renew_clock(struct lane *lane)
{
    struct guard guard;
    guard_begin(&guard);
    lane_set_thread(lane, lane->track->thread);
    tracks_sweep(SWEPT_PER_RENEWAL);
    uint64_t ticks = clock_current_line(&lane->line);
    lane->fast.origin = lane->line.origin;
    lane_refresh_window(lane);
    append_note(lane,
                &(struct record_draft){.id = RECORD_CLOCK, .fixed = BYTES_OF(lane->line.record)});
    STORE_RELAXED(recorder_header()->segment.end_ns,
                  clock_record_time(&lane->line.record, (uint32_t)ticks));
    guard_end(&guard);
    return ticks;
}

/* Each step leaves the lane owning no chunk twice, in case a handler jumps out between two. */
static void close_chunk(struct lane *lane)
{
    claim_t closed = lane->current;
    claim_t oldest = lane->previous;
    lane->fast.limit = 0;
    if (closed == NO_CLAIM)
        return;
    STORE_RELAXED(lane->current, NO_CLAIM);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    STORE_RELAXED(lane->previous, closed);
    drain_note_closed(closed);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    pool_release(oldest);
}

static void open_chunk(struct lane *lane, claim_t claim)
{
    const struct track *track = lane->track;
    struct chunk_header *chunk = pool_chunk(claim);
    STORE_RELAXED(lane->current, claim);
    chunk->sequence = lane->sequence + 1;
    chunk->thread = track->thread;
    memcpy(chunk->thread_name, track->name, sizeof track->name);
    chunk->clock = lane->line.record;
    chunk->track = track->number;
    pool_publish(claim, track->pool == POOL_RESERVED ? BLOCK_RESERVED_EVENTS : BLOCK_EVENTS);
    if (drain_is_on(track->pool))
        drain_watch(claim, track->pool);
    /* Only now, so that a handler never skips a number whose chunk may not come to exist. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    lane->sequence++;
    lane->fast.records = (unsigned char *)(chunk + 1);
    lane->fast.used = 0;
    lane->fast.limit = pool_capacity(claim);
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

static enum room change_chunk(struct lane *lane, size_t size, uint64_t ticks)
{
    const struct track *track = lane->track;
    bool is_reserved = track->pool == POOL_RESERVED;
    uint64_t lost = is_reserved ? 0 : losses_pending();
    struct record_draft lost_note = {
        .id = RECORD_LOST, .ticks = (uint32_t)ticks, .fixed = BYTES_OF(lost)};
    size += lost ? draft_size(&lost_note) : 0;
    uint32_t least =
        pool_units_for(size > recorder.startup.buffer_size ? size : recorder.startup.buffer_size);
    close_chunk(lane);
    /* Threads are often named just after they start. */
    if (lane->sequence > 0 && lane->sequence < CHUNKS_THAT_CHECK_THE_NAME)
        lane_set_thread(lane, track->thread);
    bool is_streaming = drain_is_on(track->pool);
    if (is_streaming && streaming_is_behind(track->pool))
        return streaming_drops() ? ROOM_NONE : ROOM_LATER;
    claim_t claim = pool_take(track->pool, least,
                              is_reserved ? least + 1 : pool_share(claim_count(lane->previous)));
    if (claim == NO_CLAIM)
        claim = take_scarce_units(lane, least);
    if (claim == NO_CLAIM)
        return is_streaming && drain_backlog(track->pool) > 0 && !streaming_drops() ? ROOM_LATER
                                                                                    : ROOM_NONE;
    open_chunk(lane, claim);
    if (lost && append_note(lane, &lost_note))
        losses_reported(lost);
    return ROOM_READY;
}

/*
 * A jump out of a chunk change can leak the chunk. Blocking signals costs more than the change
 * itself, so only threads that have been interrupted before do it. That bounds the leak at one.
 * While streaming all do, since the drain's accounts must stay exact.
 */
static enum room change_chunk_undisturbed(struct lane *lane, size_t size, uint64_t ticks)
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

enum room record_open_in(struct lane *lane, struct tdft_record *record, uint32_t id, size_t size)
{
    uint64_t ticks = clock_ticks() - lane->line.origin;
    if (ticks >= lane->line.window)
        ticks = renew_clock(lane);
    if (lane->fast.used + size > lane->fast.limit) {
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
    lane->sequence = interrupted->sequence;
    lane->turn = ++lane->track->turns;
    lane_refresh_window(lane);
    interrupted->fast.limit = 0;
    return lane;
}

static struct lane *find_idle_lane(void)
{
    struct guard guard;
    guard_begin(&guard);
    struct lane *lane = (struct lane *)guard.lane;
    if (!lane || !lane->track) {
        struct track *track = tracks_attach();
        lane = track ? &track->lanes[0] : NULL;
    } else if (lane->fast.busy) {
        lane = take_over_from(lane);
    }
    guard.lane = (struct tdft_lane *)lane;
    guard_end(&guard);
    return lane;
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
