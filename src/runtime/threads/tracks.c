#include "runtime/threads/tracks.h"

#include "base/calendar.h"
#include "base/invariant.h"
#include "base/newer_linux.h"
#include "base/pages.h"
#include "layout/seals.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/guard.h"
#include "runtime/ring/recorder.h"
#include "runtime/threads/identity.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWNER_NONE 0U
#define OWNER_CHANGING UINT32_MAX

enum {
    TRACK_LIMIT = 65536,
    /* Below this many, ended threads keep their last events pinned like live ones. */
    ROOMY_TRACK_COUNT = 64,
    SWEPT_PER_THREAD = 4,
    FULL_SWEEP_INTERVAL_NS = 10 * NS_PER_MS,
};

static struct {
    NEW_CACHE_LINE struct track *tracks;
    uint32_t limit;
    uint32_t high_water; /* tracks from here on were never used */
    uint32_t in_use;
    uint32_t sweep_position;
    uint32_t last_freed;
    uint32_t last_number;
    int64_t last_full_sweep_ns;
} table;

bool tracks_init(uint32_t unit_count)
{
    /*
     * A forked child gets a new table, because its first thread may still point into the old
     * one.
     */
    table.limit = unit_count < TRACK_LIMIT ? unit_count : TRACK_LIMIT;
    table.high_water = table.in_use = table.last_freed = table.last_number = 0;
    size_t size = (RESERVED_TRACKS + table.limit) * sizeof *table.tracks;
    struct track *all = pages_allocate(size);
    if (!all)
        return false;
    /* A wiped lane has no room, which sends a child's first event to the general path. */
    madvise(all, size, MADV_WIPEONFORK);
    table.tracks = all + RESERVED_TRACKS;
    return true;
}

struct track *reserved_tracks(void)
{
    return table.tracks - RESERVED_TRACKS;
}

uint32_t next_track_number(void)
{
    return FETCH_ADD(table.last_number, 1) + 1;
}

static void free_if_ended(uint32_t index)
{
    struct track *track = &table.tracks[index];
    uint32_t owner = LOAD_ACQUIRE(track->owner);
    if (owner == OWNER_NONE || owner == OWNER_CHANGING)
        return;
    if (syscall(SYS_tgkill, recorder.identity.pid, owner, 0) == 0 || errno != ESRCH ||
        !COMPARE_EXCHANGE(track->owner, owner, OWNER_CHANGING))
        return;
    /* Pairs with the release in tdft_lane_set_busy, the ended thread's last store. */
    for (size_t i = 0; i < LANES_PER_TRACK; i++)
        (void)LOAD_ACQUIRE(track->lanes[i].fast.busy);
    for (size_t i = 0; i < LANES_PER_TRACK; i++)
        lane_retire(&track->lanes[i]);
    FETCH_SUB(table.in_use, 1);
    /* Pairs with the exchange in try_take. */
    STORE_RELEASE(track->owner, OWNER_NONE);
    STORE_RELAXED(table.last_freed, index);
}

void tracks_sweep(uint32_t count)
{
    INVARIANT(in_guard());
    for (; count > 0 && (LOAD_RELAXED(table.in_use) > ROOMY_TRACK_COUNT || pool_is_crowded());
         count--) {
        uint32_t used = LOAD_RELAXED(table.high_water);
        if (used > 0)
            free_if_ended(FETCH_ADD(table.sweep_position, 1) % used);
    }
}

void tracks_sweep_all(void)
{
    INVARIANT(in_guard());
    int64_t now = clock_ns(CLOCK_MONOTONIC);
    if (now - LOAD_RELAXED(table.last_full_sweep_ns) < FULL_SWEEP_INTERVAL_NS)
        return;
    for (uint32_t i = 0; i < LOAD_RELAXED(table.high_water); i++)
        free_if_ended(i);
    STORE_RELAXED(table.last_full_sweep_ns, clock_ns(CLOCK_MONOTONIC));
}

void tracks_prepare_for_next(void)
{
    tracks_sweep(SWEPT_PER_THREAD);
    pool_populate_ahead(RING_PAGE_SIZE);
}

static bool try_take(struct track *track)
{
    uint32_t none = OWNER_NONE;
    return LOAD_RELAXED(track->owner) == OWNER_NONE &&
           COMPARE_EXCHANGE(track->owner, none, OWNER_CHANGING);
}

static struct track *take_track(void)
{
    uint32_t used = LOAD_RELAXED(table.high_water);
    uint32_t start = LOAD_RELAXED(table.last_freed);
    for (uint32_t i = 0; LOAD_RELAXED(table.in_use) < used && i < used; i++) {
        if (try_take(&table.tracks[(start + i) % used]))
            return &table.tracks[(start + i) % used];
    }
    while (used < table.limit) {
        if (COMPARE_EXCHANGE(table.high_water, used, used + 1) && try_take(&table.tracks[used]))
            return &table.tracks[used];
    }
    return NULL;
}

struct track *tracks_attach(void)
{
    INVARIANT(in_guard());
    if (pool_is_crowded())
        tracks_sweep(SWEPT_PER_THREAD);
    struct track *track = take_track();
    if (!track) {
        tracks_sweep_all();
        track = take_track();
    }
    if (!track)
        return NULL;
    FETCH_ADD(table.in_use, 1);
    for (size_t i = 0; i < LANES_PER_TRACK; i++)
        track->lanes[i] = (struct lane){.fast.detour = &recorder_header()->detour, .track = track};
    track->number = next_track_number();
    track->thread = own_thread_id();
    track->pool = POOL_ORDINARY;
    track->turns = 0;
    /* Pairs with the acquire in free_if_ended. */
    STORE_RELEASE(track->owner, (uint32_t)track->thread);
    return track;
}
