#include "decoders/tdft/ring_index.h"

#include "decoders/tdft/metadata.h"
#include "decoders/tdft/tracks.h"
#include "layout/ring.h"
#include "layout/versions.h"

#include <stdlib.h>

enum {
    METADATA_CHUNK_LIMIT = 64 << 20
};

static int by_sequence(const void *left, const void *right)
{
    return COMPARE(((const struct extent *)left)->sequence,
                   ((const struct extent *)right)->sequence);
}

static void index_chunks(struct segment *segment, const struct recorder_header *ring,
                         const uint8_t *directory)
{
    size_t header_size = chunk_header_size(segment->header.version);
    VECTOR(struct extent) metadata = {0};
    for (uint32_t unit = 0; unit < ring->unit_count; unit++) {
        uint32_t count = directory_chunk_at(directory, ring->unit_count, unit);
        uint64_t offset = segment->offset + ring->units_offset + (uint64_t)unit * ring->unit_size;
        struct chunk_header chunk;
        if (directory[unit] > UNITS_PER_SLAB && directory[unit] != UNIT_TAIL)
            segment_damage(segment, segment->offset + ring->directory_offset + unit,
                           "the list of chunks is garbled");
        if (count == 0 || !chunk_header_read(segment_place(segment, offset), &chunk))
            continue;
        if (chunk.block.magic != BLOCK_MAGIC || chunk.begin != 0 ||
            chunk.end > count * ring->unit_size - header_size)
            segment_damage(segment, offset, "a chunk's header is garbled");
        else if (chunk.block.kind == BLOCK_METADATA && chunk.end <= METADATA_CHUNK_LIMIT)
            *VECTOR_PUSH(metadata) = (struct extent){
                .offset = offset + header_size, .sequence = chunk.serial, .end = chunk.end};
        else
            tracks_add_extent(segment->recording, segment_origin(segment), offset, &chunk);
    }
    VECTOR_SORT(metadata, by_sequence);
    for (size_t i = 0; i < metadata.count; i++) {
        const struct extent *extent = &metadata.items[i];
        if (!metadata_read(segment->recording, segment_read(segment, extent->offset, extent->end)))
            segment_damage(segment, extent->offset, "a definition is garbled");
    }
    free(metadata.items);
}

static const char *read_text(struct segment *segment, uint32_t offset, uint32_t size)
{
    struct slice area = segment_read(segment, segment->offset + offset, size);
    return arena_copy(&segment->recording->index->model->arena, slice_take_until(&area, '\0'));
}

static void read_state(struct segment *segment, const struct recorder_header *ring)
{
    struct recording *recording = segment->recording;
    struct process *process = recording->process;
    process->was_suspended |= ring->was_suspended != 0;
    const char *options = read_text(segment, ring->options_offset, ring->options_size);
    const char *history = read_text(segment, ring->history_offset, ring->history_size);
    if (!metadata_take_options(recording, slice_of(options), slice_of(history)))
        return;
    process->is_suspended = ring->detour & DETOUR_SUSPENDED;
    recording->losses.count = 0;
    for (size_t i = 0; i < LOSS_ENTRIES; i++) {
        if (ring->losses[i].count > 0)
            *VECTOR_PUSH(recording->losses) = ring->losses[i];
    }
}

void index_ring(struct segment *segment)
{
    struct recorder_header ring;
    if (!input_read_all(segment->input, segment->offset, &ring, sizeof ring) ||
        !ring_geometry_is_valid(&ring)) {
        segment_damage(segment, segment->offset + sizeof ring.segment,
                       "the recorder's header is garbled or cut short");
        return;
    }
    read_state(segment, &ring);
    uint8_t *directory = allocate(ring.unit_count, 1);
    ring.unit_count = (uint32_t)input_read(segment->input, segment->offset + ring.directory_offset,
                                           directory, ring.unit_count);
    index_chunks(segment, &ring, directory);
    free(directory);
}
