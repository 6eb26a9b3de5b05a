#include "runtime/threads/renaming.h"

#include "base/atomic.h"
#include "base/thread_end.h"
#include "runtime/basics/guard.h"
#include "runtime/ring/recorder.h"
#include "runtime/threads/notes.h"
#include "runtime/threads/tracks.h"

#include <pthread.h>

enum {
    /* For later keys, pthread_setspecific allocates, which a tracepoint may not. */
    KEYS_WITHOUT_ALLOCATION = 32
};

static pthread_key_t end_key;
static bool has_end_key;

void renaming_watch(struct track *track)
{
    track->first_ticks = clock_ticks();
    if (LOAD_RELAXED(has_end_key) && end_key < KEYS_WITHOUT_ALLOCATION)
        pthread_setspecific(end_key, track);
}

void renaming_check(struct lane *lane, uint64_t ticks)
{
    uint64_t now = lane->line.origin + ticks;
    if (now < lane->name_due)
        return;
    lane_set_thread(lane, lane->track->thread);
    uint64_t age = now > lane->track->first_ticks ? now - lane->track->first_ticks : 0;
    lane->name_due = lane->sequence == 0 ? now : now + age;
    lane_refresh_window(lane);
}

AT_THREAD_END static void note_last_name(void *unused)
{
    (void)unused;
    if (recorder_is_stopped())
        return;
    struct guard guard;
    guard_begin(&guard);
    struct lane *lane = (struct lane *)guard.lane;
    if (lane && lane->track && !lane->fast.busy) {
        lane_set_thread(lane, lane->track->thread);
        tracks_prepare_for_next();
        /* Whoever frees the track must see this as the thread's last store. */
        tdft_lane_set_busy(&lane->fast, 0);
    }
    guard_end(&guard);
}

__attribute__((constructor(101))) static void watch_for_ends(void)
{
    STORE_RELAXED(has_end_key, pthread_key_create(&end_key, note_last_name) == 0);
}

/* Before the last flush. A plug-in's static copy must also leave no pointer to its code behind. */
__attribute__((destructor(102))) static void stop_watching(void)
{
    note_last_name(NULL);
    if (EXCHANGE(has_end_key, false))
        pthread_key_delete(end_key);
}
