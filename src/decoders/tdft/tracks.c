#include "decoders/tdft/tracks.h"

#include "decoders/tdft/track_reader.h"

#include <stdlib.h>

static struct stored_track *find_track(struct recording *recording, uint32_t number)
{
    struct stored_track *track;
    HASH_FIND(hh, recording->tracks, &number, sizeof number, track);
    if (track)
        return track;
    struct model *model = recording->index->model;
    track = arena_allocate(&model->arena, sizeof *track);
    *track =
        (struct stored_track){.strand = {.type = &stored_track_type, .process = recording->process},
                              .recording = recording,
                              .number = number};
    HASH_ADD(hh, recording->tracks, number, sizeof number, track);
    *VECTOR_PUSH(model->strands) = &track->strand;
    return track;
}

static uint32_t find_origin(struct tdft_index *index, struct origin origin)
{
    const struct origin *last =
        index->origins.count ? &index->origins.items[index->origins.count - 1] : NULL;
    if (!last || last->input != origin.input || last->segment_offset != origin.segment_offset ||
        last->wall_offset_ns != origin.wall_offset_ns ||
        last->segment_kind != origin.segment_kind || last->version != origin.version)
        *VECTOR_PUSH(index->origins) = origin;
    return (uint32_t)(index->origins.count - 1);
}

/* The merge may hold one block of every track at once. */
static void allow_for_block(struct stored_track *track, uint32_t size)
{
    if (size <= track->largest_block || size > BLOCK_DATA_LIMIT)
        return;
    track->recording->index->allowance.spent += size - track->largest_block;
    track->largest_block = size;
}

void tracks_add_extent(struct recording *recording, struct origin origin, uint64_t offset,
                       const struct chunk_header *chunk)
{
    if (chunk->block.kind != BLOCK_EVENTS && chunk->block.kind != BLOCK_RESERVED_EVENTS)
        return;
    struct stored_track *track = find_track(recording, chunk->track);
    track->thread = chunk->thread;
    track->strand.is_shared |= chunk->block.kind == BLOCK_RESERVED_EVENTS;
    if (origin.segment_kind != SEGMENT_RECORDER)
        allow_for_block(track, chunk->end - chunk->begin);
    origin.wall_offset_ns = chunk->wall_offset_ns;
    uint64_t length_us = (uint64_t)elapsed_ns(chunk->first_ns, chunk->last_ns) / 1000 + 1;
    struct extent extent = {
        .offset = offset,
        .sequence = chunk->sequence,
        .first_ns = chunk->first_ns,
        .length_us = length_us < UINT32_MAX ? (uint32_t)length_us : UINT32_MAX,
        .origin = find_origin(recording->index, origin),
        .begin = chunk->begin,
        .end = chunk->end,
    };
    VECTOR_APPEND(track->extents, extent);
}

static int by_position(const void *left, const void *right)
{
    const struct extent *a = left;
    const struct extent *b = right;
    if (a->sequence != b->sequence)
        return COMPARE(a->sequence, b->sequence);
    return a->begin != b->begin ? COMPARE(a->begin, b->begin) : COMPARE(a->end, b->end);
}

static void put_in_order(struct stored_track *track)
{
    /* A stream's blocks are in order already, and it has the most. */
    for (size_t i = 1; i < track->extents.count; i++) {
        if (by_position(&track->extents.items[i - 1], &track->extents.items[i]) > 0) {
            VECTOR_SORT(track->extents, by_position);
            return;
        }
    }
}

static bool is_from_a_ring(const struct stored_track *track, size_t extent)
{
    return extent_origin(track, &track->extents.items[extent])->segment_kind <= SEGMENT_SNAP;
}

/*
 * A ring can keep an old chunk by chance, long after the ones that followed it are gone. A gap that
 * damage can explain is a loss to report instead.
 */
static void drop_stranded_chunks(struct stored_track *track)
{
    struct extent *extents = track->extents.items;
    size_t first = 0;
    for (size_t i = 1; i < track->extents.count && is_from_a_ring(track, i - 1); i++) {
        /* Between two snaps of one process, a gap is a loss to report. */
        if (extent_origin(track, &extents[i])->input != extent_origin(track, extents)->input &&
            is_from_a_ring(track, i))
            break;
        if (extents[i].sequence - extents[i - 1].sequence > 1 + track->recording->unread_chunks)
            first = i;
    }
    track->extents.count -= first;
    if (first > 0)
        memmove(extents, extents + first, track->extents.count * sizeof *extents);
}

static void note_what_it_holds(const struct stored_track *track)
{
    struct process *process = track->strand.process;
    const struct extent *first = track->extents.items;
    uint64_t unread = track->recording->unread_chunks;
    /* A start that was passed over as damaged is no sign that anything was overwritten. */
    bool lacks_old_events = first->sequence > 1 + unread || (first->begin > 0 && unread == 0);
    if (track->strand.is_shared) {
        process->has_reserved_events = true;
        process->lacks_old_reserved_events |= lacks_old_events;
    } else {
        find_thread(process, track->thread)->lacks_old_events |= lacks_old_events;
    }
    process->omissions |= lacks_old_events ? OMITS_OLD_EVENTS : 0;
}

/* Writers number their tracks without a gap, so a missing number is a thread that left nothing. */
static bool lacks_tracks(const struct recording *recording)
{
    uint32_t highest = RESERVED_TRACKS;
    uint32_t present = RESERVED_TRACKS;
    for (const struct stored_track *track = recording->tracks; track; track = track->hh.next) {
        present += track->number > RESERVED_TRACKS;
        highest = track->number > highest ? track->number : highest;
    }
    return present < highest && recording->process->summary.kind != SEGMENT_ARCHIVE;
}

static void place_loss(struct recording *recording, const struct loss *loss)
{
    struct stored_track *owner = NULL;
    for (struct stored_track *track = recording->tracks; track && loss->thread;
         track = track->hh.next) {
        if (track->thread == loss->thread && !track->strand.is_shared &&
            (!owner || track->number > owner->number))
            owner = track;
    }
    /* Writers number their tracks from 1. */
    if (!owner) {
        owner = find_track(recording, 0);
        owner->strand.is_shared = true;
    }
    *VECTOR_PUSH(owner->last_losses) = *loss;
    owner->strand.part_count = owner->extents.count ? owner->extents.count : 1;
}

void tracks_finish(struct recording *recording)
{
    struct process *process = recording->process;
    for (struct stored_track *track = recording->tracks; track; track = track->hh.next) {
        put_in_order(track);
        drop_stranded_chunks(track);
        track->strand.part_count = track->extents.count;
        note_what_it_holds(track);
    }
    if (!(process->omissions & OMITS_DAMAGED_PARTS) && lacks_tracks(recording))
        process->omissions |= OMITS_THREADS;
    process->omissions |= recording->has_end ? 0 : OMITS_LAST_EVENTS;
    for (size_t i = 0; i < recording->losses.count; i++) {
        if (recording->losses.items[i].count > 0)
            place_loss(recording, &recording->losses.items[i]);
    }
}

void tracks_free(struct recording *recording)
{
    for (struct stored_track *track = recording->tracks; track; track = track->hh.next) {
        free(track->extents.items);
        free(track->last_losses.items);
    }
    HASH_CLEAR(hh, recording->tracks);
}
