#include "runtime/destinations/reserved.h"

#include "base/invariant.h"
#include "runtime/basics/lock.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/identity.h"
#include "runtime/threads/losses.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/record_open.h"
#include "runtime/threads/tracks.h"

/* There are several, so that a writer that is preempted holds nobody up. */
static struct {
    struct track tracks[RESERVED_TRACKS];
    uint32_t locks[RESERVED_TRACKS];
} reserved;

void reserved_init(void)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < RESERVED_TRACKS; i++) {
        reserved.tracks[i] = (struct track){.number = next_track_number(), .pool = POOL_RESERVED};
        reserved.tracks[i].lanes[0].track = &reserved.tracks[i];
        reserved.locks[i] = LOCK_FREE;
    }
}

static enum room record_in(struct track *track, uint32_t id,
                           const struct encoded_arguments *encoded)
{
    struct lane *lane = &track->lanes[0];
    lane_set_thread(lane, own_thread_id());
    struct tdft_record record;
    enum room room = record_open_in(lane, &record, id, TDFT_RECORD_HEADER_SIZE + encoded->size);
    if (room == ROOM_READY) {
        arguments_write(encoded, &record);
        tdft_record_end(&record);
        /* Not so in a thread's own lanes, which a signal handler may close at any time. */
        INVARIANT(lane->fast.used <= lane->fast.limit);
    }
    return room;
}

static size_t lock_a_track(void)
{
    for (size_t i = 0; i < RESERVED_TRACKS; i++) {
        if (lock_try(&reserved.locks[i]))
            return i;
    }
    size_t awaited = own_thread_id() % RESERVED_TRACKS;
    lock_take(&reserved.locks[awaited]);
    return awaited;
}

void reserved_record(uint32_t id, const struct encoded_arguments *encoded)
{
    enum room room;
    do {
        struct guard guard;
        guard_begin(&guard);
        size_t index = lock_a_track();
        room = record_in(&reserved.tracks[index], id, encoded);
        lock_release(&reserved.locks[index]);
        guard_end(&guard);
        if (room == ROOM_LATER)
            streaming_wait();
    } while (room == ROOM_LATER);
    if (room == ROOM_NONE)
        losses_count_one();
}
