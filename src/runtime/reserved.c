#include "runtime/reserved.h"

#include "runtime/futex.h"
#include "runtime/lanes.h"
#include "runtime/losses.h"
#include "runtime/recorder.h"
#include "runtime/streaming.h"

/* More than one, so that a writer that is preempted holds nobody up. */
static struct track tracks[4];

void reserved_init(void)
{
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        tracks[i] = (struct track){.number = next_track_number(), .pool = POOL_RESERVED};
        tracks[i].lanes[0].track = &tracks[i];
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

static enum room try_each_track(uint32_t id, const struct encoded_arguments *encoded)
{
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        /* Pairs with the release below. */
        if (EXCHANGE(tracks[i].owner, 1))
            continue;
        enum room room = record_in(&tracks[i], id, encoded);
        STORE_RELEASE(tracks[i].owner, 0);
        return room;
    }
    pause_ns(1000);
    return ROOM_LATER;
}

void reserved_record(uint32_t id, const struct encoded_arguments *encoded)
{
    enum room room;
    do {
        struct section section;
        section_begin(&section);
        room = try_each_track(id, encoded);
        section_end(&section);
        if (room == ROOM_LATER && drain_is_on(POOL_RESERVED))
            streaming_wait();
    } while (room == ROOM_LATER);
    if (room == ROOM_NONE)
        losses_count_one();
}
