#include "runtime/destinations/reserved.h"

#include "base/invariant.h"
#include "runtime/basics/lock.h"
#include "runtime/destinations/staged.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/identity.h"
#include "runtime/threads/losses.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/record_open.h"
#include "runtime/threads/tracks.h"

/*
 * A handler that jumps out of an unguarded write leaves its track locked for good. So nobody waits
 * for those tracks, and the last one is only ever taken in a guard.
 */
enum {
    UNGUARDED_TRACKS = RESERVED_TRACKS - 1
};

enum {
    CLOCK_STEPS = 4,
    MOST_READINGS = 1024
};

/*
 * Only time orders a thread's events on different tracks, whose clock lines may differ by a step
 * or two of the counter. The wait is bounded, since a kernel's clock may take milliseconds to step.
 */
static uint64_t let_clock_advance(void)
{
    uint64_t now = clock_ticks();
    for (int steps = 0, readings = 0; steps < CLOCK_STEPS && readings < MOST_READINGS; readings++) {
        uint64_t before = now;
        now = clock_ticks();
        steps += now != before;
    }
    return now;
}

void reserved_init(void)
{
    INVARIANT(holds_recorder_lock());
    struct track *tracks = reserved_tracks();
    for (size_t i = 0; i < RESERVED_TRACKS; i++) {
        tracks[i].owner = LOCK_FREE;
        tracks[i].number = next_track_number();
        tracks[i].pool = POOL_RESERVED;
        tracks[i].sibling = &tracks[(i + 1) % UNGUARDED_TRACKS];
        tracks[i].lanes[0].track = &tracks[i];
    }
}

/* Locks `track` or a sibling. One that a fork has wiped is free, and has no room. */
static struct track *try_tracks_from(struct track *track)
{
    for (size_t i = 0; track && i < UNGUARDED_TRACKS; i++, track = track->sibling) {
        uint32_t expected = LOCK_FREE;
        if (COMPARE_EXCHANGE(track->owner, expected, LOCK_TAKEN))
            return this_thread.reserved.track = track;
    }
    return NULL;
}

static bool append_quickly(struct track *track, uint32_t id, uint64_t now, struct slice staged)
{
    const struct reserved_writer *writer = &this_thread.reserved;
    struct lane *lane = &track->lanes[0];
    /* Another thread has written here since this one read the clock. */
    if (TDFT_UNLIKELY(now < track->latest_ticks))
        now = clock_ticks();
    uint64_t ticks = now - lane->line.origin;
    if (TDFT_UNLIKELY(ticks >= lane->line.window))
        return false;
    if (TDFT_UNLIKELY(this_thread.alias || track->thread != writer->thread ||
                      memcmp(track->name, writer->name, sizeof writer->name) != 0))
        lane_set_named_thread(lane, writer->thread, writer->name);
    struct tdft_record record = {.lane = &lane->fast, .records = lane->fast.records};
    uint32_t used = lane->fast.used;
    size_t size = TDFT_RECORD_HEADER_SIZE + staged.size;
    /* As in tdft_record_begin, the limit is read last. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (TDFT_UNLIKELY(used + size > lane->fast.limit))
        return false;
    track->latest_ticks = now;
    tdft_record_place(&record, used, id, ticks, size);
    put_staged(&record, staged);
    tdft_record_end(&record);
    return true;
}

bool reserved_record_quickly(uint32_t id, uint64_t now, struct slice staged)
{
    if (now >= this_thread.reserved.name_due)
        return false;
    struct track *last = this_thread.reserved.track;
    struct track *track = try_tracks_from(last);
    if (!track)
        return false;
    if (TDFT_UNLIKELY(track != last))
        now = let_clock_advance();
    bool is_done = append_quickly(track, id, now, staged);
    /* Pairs with the exchange in try_tracks_from. */
    STORE_RELEASE(track->owner, LOCK_FREE);
    return is_done;
}

static bool is_of_this_process(const struct track *track)
{
    return (uintptr_t)track - (uintptr_t)reserved_tracks() < RESERVED_TRACKS * sizeof *track;
}

/* The name is looked at as often as renaming.h describes. */
static void refresh_name(uint64_t longest_trust)
{
    struct reserved_writer *writer = &this_thread.reserved;
    uint64_t now = clock_ticks();
    if (!writer->first_ticks)
        writer->first_ticks = now;
    if (now < writer->name_due)
        return;
    own_thread_name(writer->name);
    uint64_t age = now > writer->first_ticks ? now - writer->first_ticks : 0;
    writer->name_due = now + (age < longest_trust ? age : longest_trust);
}

static enum room record_in(struct track *track, uint32_t id,
                           const struct encoded_arguments *encoded)
{
    struct reserved_writer *writer = &this_thread.reserved;
    struct lane *lane = &track->lanes[0];
    refresh_name(lane->line.window);
    lane_set_named_thread(lane, writer->thread, writer->name);
    struct tdft_record record;
    enum room room = record_open_in(lane, &record, id, TDFT_RECORD_HEADER_SIZE + encoded->size);
    /* Renewing the clock may have found a newer name. */
    if (!this_thread.alias)
        memcpy(writer->name, track->name, sizeof writer->name);
    if (room == ROOM_READY) {
        arguments_write(encoded, &record);
        tdft_record_end(&record);
        track->latest_ticks = clock_ticks();
        /* Not so in a thread's own lanes, which a signal handler may close at any time. */
        INVARIANT(lane->fast.used <= lane->fast.limit);
    }
    return room;
}

static struct track *lock_a_track(void)
{
    if (!is_of_this_process(this_thread.reserved.track))
        this_thread.reserved =
            (struct reserved_writer){.track = reserved_tracks(), .thread = own_thread_id()};
    struct track *track = try_tracks_from(this_thread.reserved.track);
    if (!track) {
        track = &reserved_tracks()[UNGUARDED_TRACKS];
        lock_take(&track->owner);
    }
    return track;
}

void reserved_record(uint32_t id, const struct encoded_arguments *encoded)
{
    enum room room;
    do {
        struct guard guard;
        guard_begin(&guard);
        const struct track *last = this_thread.reserved.track;
        struct track *track = lock_a_track();
        if (track != last)
            let_clock_advance();
        room = record_in(track, id, encoded);
        lock_release(&track->owner);
        /* Its next event will not be on the guarded track. */
        if (track != this_thread.reserved.track)
            let_clock_advance();
        guard_end(&guard);
        if (room == ROOM_LATER)
            streaming_wait();
    } while (room == ROOM_LATER);
    if (room == ROOM_NONE)
        losses_count_one();
}
