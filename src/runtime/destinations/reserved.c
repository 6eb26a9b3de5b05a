#include "runtime/destinations/reserved.h"

#include "runtime/basics/lock.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/identity.h"
#include "runtime/threads/losses.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/record_open.h"
#include "runtime/threads/tracks.h"

/* More than one, so that a writer that is preempted holds nobody up. */
static struct track tracks[4];
static uint32_t locks[COUNT_OF(tracks)];

void reserved_init(void)
{
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        tracks[i] = (struct track){.number = next_track_number(), .pool = POOL_RESERVED};
        tracks[i].lanes[0].track = &tracks[i];
        locks[i] = LOCK_FREE;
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
    }
    return room;
}

static size_t lock_a_track(void)
{
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        if (lock_try(&locks[i]))
            return i;
    }
    size_t awaited = own_thread_id() % COUNT_OF(locks);
    lock_take(&locks[awaited]);
    return awaited;
}

void reserved_record(uint32_t id, const struct encoded_arguments *encoded)
{
    enum room room;
    do {
        struct guard guard;
        guard_begin(&guard);
        size_t index = lock_a_track();
        room = record_in(&tracks[index], id, encoded);
        lock_release(&locks[index]);
        guard_end(&guard);
        if (room == ROOM_LATER)
            streaming_wait();
    } while (room == ROOM_LATER);
    if (room == ROOM_NONE)
        losses_count_one();
}
