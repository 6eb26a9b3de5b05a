#include "runtime/threads/lanes.h"

#include "base/atomic.h"
#include "base/invariant.h"
#include "runtime/basics/guard.h"
#include "runtime/basics/this_thread.h"
#include "runtime/streaming/drain.h"

void lane_refresh_window(struct lane *lane)
{
    uint64_t until_name_due =
        lane->name_due > lane->line.origin ? lane->name_due - lane->line.origin : 0;
    uint64_t window = until_name_due < lane->line.window ? until_name_due : lane->line.window;
    lane->quick_window = this_thread.suspend_count >= 0 ? window : 0;
    lane->fast.window = clock_uses_counter() ? lane->quick_window : 0;
}

void lane_retire(struct lane *lane)
{
    INVARIANT(in_guard());
    lane->fast.limit = 0;
    pool_release(EXCHANGE(lane->previous, NO_CLAIM));
    claim_t current = EXCHANGE(lane->current, NO_CLAIM);
    drain_note_closed(current);
    pool_release(current);
}
