/* Puts each track's extents in order, once all files are indexed. */
#include "reader/native/recording.h"

struct native_track *recording_track(struct trace *trace, struct recording *recording,
                                     uint32_t number)
{
    struct native_track *track;
    HASH_FIND(hh, recording->tracks, &number, sizeof number, track);
    if (track)
        return track;
    track = arena_allocate(&trace->arena, sizeof *track);
    *track = (struct native_track){
        {&native_track_type, trace, recording->process}, recording, .number = number};
    HASH_ADD(hh, recording->tracks, number, sizeof number, track);
    *VECTOR_PUSH(trace->tracks) = &track->base;
    return track;
}

static int by_position(const void *left, const void *right)
{
    const struct extent *a = left;
    const struct extent *b = right;
    if (a->sequence != b->sequence)
        return COMPARE(a->sequence, b->sequence);
    return a->begin != b->begin ? COMPARE(a->begin, b->begin) : COMPARE(a->end, b->end);
}

/* A ring can keep an old chunk by chance, long after the ones that followed it are gone. */
static void drop_stranded_chunks(struct native_track *track)
{
    struct extent *extents = track->extents.items;
    size_t first = 0;
    for (size_t i = 1; i < track->extents.count && extents[i - 1].segment_kind <= SEGMENT_SNAP;
         i++) {
        /* Between two snaps of one process, a gap is a loss to report. */
        if (extents[i].input != extents[0].input && extents[i].segment_kind <= SEGMENT_SNAP)
            break;
        if (extents[i].sequence > extents[i - 1].sequence + 1)
            first = i;
    }
    track->extents.count -= first;
    if (first > 0)
        memmove(extents, extents + first, track->extents.count * sizeof *extents);
}

static void place_loss(struct trace *trace, struct recording *recording, const struct loss *loss)
{
    struct native_track *owner = NULL;
    for (struct native_track *track = recording->tracks; track && loss->thread;
         track = track->hh.next) {
        if (track->thread == loss->thread && (!owner || track->number > owner->number))
            owner = track;
    }
    /* Writers number their tracks from 1. */
    owner = owner ? owner : recording_track(trace, recording, 0);
    *VECTOR_PUSH(owner->last_losses) = *loss;
}

void native_finish(struct trace *trace)
{
    for (struct recording *recording = trace->native ? trace->native->recordings : NULL; recording;
         recording = recording->hh.next) {
        metadata_finish(trace, recording);
        for (struct native_track *track = recording->tracks; track; track = track->hh.next) {
            VECTOR_SORT(track->extents, by_position);
            if (!recording->is_damaged)
                drop_stranded_chunks(track);
            const struct extent *first = track->extents.items;
            recording->process->has_overwritten_events |=
                first && (first->sequence > 1 || first->begin > 0);
        }
        for (size_t i = 0; i < recording->losses.count; i++) {
            if (recording->losses.items[i].count > 0)
                place_loss(trace, recording, &recording->losses.items[i]);
        }
    }
}

void native_release(struct trace *trace)
{
    if (!trace->native)
        return;
    for (struct recording *recording = trace->native->recordings; recording;
         recording = recording->hh.next) {
        for (struct native_track *track = recording->tracks; track; track = track->hh.next) {
            free(track->extents.items);
            free(track->last_losses.items);
        }
        HASH_CLEAR(hh, recording->tracks);
        module_list_free(&recording->modules);
        free(recording->module_of.items);
        free(recording->tracepoints.items);
        free(recording->losses.items);
    }
    HASH_CLEAR(hh, trace->native->recordings);
    block_buffers_free(&trace->native->buffers);
}
