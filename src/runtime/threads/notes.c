#include "runtime/threads/notes.h"

#include "runtime/ring/recorder.h"
#include "runtime/threads/identity.h"
#include "runtime/threads/tracks.h"

enum {
    SWEPT_PER_RENEWAL = 16
};

bool append_note(struct lane *lane, const struct record_draft *draft)
{
    uint32_t end = lane->fast.used + (uint32_t)draft_size(draft);
    if (end > lane_capacity(lane)) {
        lane->fast.limit = 0;
        return false;
    }
    draft_write(draft, lane->fast.records + lane->fast.used);
    lane->fast.used = end;
    /* Pairs with the acquire in chunk_published_size. */
    STORE_RELEASE(pool_chunk(lane->current)->end, end);
    return true;
}

struct record_draft draft_thread_note(const struct track *track)
{
    return (struct record_draft){
        .id = RECORD_THREAD, .fixed = BYTES_OF(track->thread), .bytes = slice_of(track->name)};
}

void lane_set_named_thread(struct lane *lane, uint64_t thread, const char *name)
{
    struct track *track = lane->track;
    const struct thread_alias *alias = this_thread.alias;
    if (alias) {
        thread = alias->id;
        name = alias->name;
    }
    if (thread == track->thread && strcmp(name, track->name) == 0)
        return;
    track->thread = thread;
    memset(track->name, 0, THREAD_NAME_SIZE);
    slice_copy(track->name, sizeof track->name, slice_of(name));
    struct record_draft note = draft_thread_note(track);
    append_note(lane, &note);
}

void lane_set_thread(struct lane *lane, uint64_t thread)
{
    char kernels_name[THREAD_NAME_SIZE] = "";
    if (!this_thread.alias)
        own_thread_name(kernels_name);
    lane_set_named_thread(lane, thread, kernels_name);
}

uint64_t lane_take_line(struct lane *lane)
{
    int64_t earlier_offset_ns = lane->line.wall_offset_ns;
    uint64_t ticks = clock_current_line(&lane->line);
    /* A chunk has one offset, so a step of the system clock ends it. */
    if (lane->line.wall_offset_ns != earlier_offset_ns)
        lane->fast.limit = 0;
    lane->fast.origin = lane->line.origin;
    lane_refresh_window(lane);
    append_note(lane,
                &(struct record_draft){.id = RECORD_CLOCK, .fixed = BYTES_OF(lane->line.record)});
    STORE_RELAXED(recorder_header()->segment.end_ns,
                  clock_record_time(&lane->line.record, (uint32_t)ticks) +
                      lane->line.wall_offset_ns);
    return ticks;
}

uint64_t renew_clock(struct lane *lane)
{
    struct guard guard;
    guard_begin(&guard);
    lane_set_thread(lane, lane->track->thread);
    tracks_sweep(SWEPT_PER_RENEWAL);
    uint64_t ticks = lane_take_line(lane);
    guard_end(&guard);
    return ticks;
}
