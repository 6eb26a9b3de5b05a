#include "decoders/tdft/ring_index.h"

#include "decoders/tdft/chunk_check.h"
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

typedef VECTOR(struct extent) extent_list;

static void pass_over_chunk(struct segment *segment, uint64_t offset, const char *what)
{
    segment->recording->unread_chunks++;
    segment_damage(segment, offset, what);
}

static bool is_directory_byte(uint8_t byte, const struct recorder_header *ring)
{
    /* Before the first chunk, the writer may still be filling the directory in. */
    if (byte == 0)
        return ring->segment.version < 2 || ring->next_serial == 0;
    return byte <= UNITS_PER_SLAB || byte == UNIT_FREE || byte == UNIT_TAIL;
}

static bool header_fits(const struct chunk_header *chunk, uint32_t size, unsigned version)
{
    return chunk->block.magic == BLOCK_MAGIC && chunk->begin == 0 &&
           chunk->end <= size - chunk_header_size(version) &&
           (version < 2 || chunk->block.size == size);
}

static void index_chunk(struct segment *segment, uint64_t offset, uint32_t size,
                        extent_list *metadata)
{
    unsigned version = segment->header.version;
    struct chunk_header chunk;
    if (!chunk_header_read(segment_place(segment, offset), &chunk))
        pass_over_chunk(segment, segment->input->size, "the file is cut short");
    else if (!header_fits(&chunk, size, version))
        pass_over_chunk(segment, offset, "a chunk's header is garbled");
    else if (chunk.block.kind == BLOCK_METADATA && chunk.end <= METADATA_CHUNK_LIMIT)
        *VECTOR_PUSH(*metadata) = (struct extent){.offset = offset + chunk_header_size(version),
                                                  .sequence = chunk.serial,
                                                  .end = chunk.end};
    else
        tracks_add_extent(segment->recording, segment_origin(segment), offset, &chunk);
}

static void read_metadata(struct segment *segment, const struct extent *extent)
{
    struct slice records = segment_read(segment, extent->offset, extent->end);
    if (segment->header.version >= 2)
        records = sound_metadata(records);
    if (!metadata_read(segment->recording, records) || records.size < extent->end)
        segment_damage(segment, extent->offset, "a definition is garbled");
}

static void index_chunks(struct segment *segment, const struct recorder_header *ring,
                         const uint8_t *directory)
{
    extent_list metadata = {0};
    for (uint32_t unit = 0; unit < ring->unit_count; unit++) {
        uint32_t count = directory_chunk_at(directory, ring->unit_count, unit);
        uint64_t offset = segment->offset + ring->units_offset + (uint64_t)unit * ring->unit_size;
        if (!is_directory_byte(directory[unit], ring))
            pass_over_chunk(segment, segment->offset + ring->directory_offset,
                            "the list of chunks is garbled");
        else if (count > 0)
            index_chunk(segment, offset, count * ring->unit_size, &metadata);
    }
    VECTOR_SORT(metadata, by_sequence);
    for (size_t i = 0; i < metadata.count; i++) {
        if (segment_exceeds_allowance(segment, metadata.items[i].offset))
            break;
        read_metadata(segment, &metadata.items[i]);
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
