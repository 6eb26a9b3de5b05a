#include "decoders/tdft/block_index.h"

#include "decoders/tdft/metadata.h"
#include "decoders/tdft/tracks.h"
#include "layout/seals.h"
#include "layout/versions.h"

#include <stdlib.h>

static uint64_t find_block(struct segment *segment, uint64_t offset, uint64_t end)
{
    const uint32_t magic = BLOCK_MAGIC;
    const size_t step = 1024;
    for (; offset < end; offset += step) {
        struct slice window = segment_read(segment, offset, step + sizeof magic - 1);
        const char *found = memmem(window.data, window.size, &magic, sizeof magic);
        if (found)
            return offset + (uint64_t)(found - window.data);
    }
    return end;
}

/* The records of a block; empty, with a report, if it is damaged. */
static struct slice load_records(struct segment *segment, uint64_t offset, byte_vector *buffer)
{
    struct chunk_header chunk;
    const char *fault = block_load(&segment->recording->index->buffers,
                                   segment_place(segment, offset), &chunk, buffer);
    if (!fault)
        return (struct slice){(const char *)buffer->items, chunk.end - chunk.begin};
    segment_damage(segment, offset, fault);
    return slice_of("");
}

static void add_block(struct segment *segment, uint64_t offset, const struct chunk_header *chunk)
{
    if (chunk->block.kind != BLOCK_METADATA)
        tracks_add_extent(segment->recording, segment_origin(segment), offset, chunk);
    else if (!metadata_read(segment->recording, load_records(segment, offset, segment->scratch)))
        segment_damage(segment, offset, "a definition is garbled");
}

static bool fits(const struct segment *segment, const struct chunk_header *chunk, uint64_t room)
{
    return chunk->block.magic == BLOCK_MAGIC && chunk->block.size <= room &&
           chunk->block.size >= chunk_header_size(segment->header.version) &&
           (segment->header.version < 2 || chunk->recording == (uint32_t)segment->header.recording);
}

/*
 * Checksums are otherwise left until a block is needed. But a header that is only half there, or is
 * of no known kind, could keep its block from ever being needed.
 */
static bool is_believable(struct segment *segment, uint64_t offset, struct chunk_header *chunk)
{
    bool is_on_one_page = offset % RING_PAGE_SIZE + sizeof *chunk <= RING_PAGE_SIZE;
    bool is_known = chunk->block.kind >= BLOCK_METADATA && chunk->block.kind <= BLOCK_INDEX;
    return (is_on_one_page && is_known) ||
           !block_check(&segment->recording->index->buffers, segment_place(segment, offset), chunk);
}

/* Where the walk is. */
struct place {
    uint64_t offset;
    uint64_t previous; /* the block before */
    uint64_t end;
    uint64_t patience; /* how many more bytes of bad blocks may be searched for good ones */
};

static void step_over(struct place *place, const struct chunk_header *chunk)
{
    place->previous = place->offset;
    place->offset += chunk->block.size;
}

/* Takes the headers from the index block that was just passed, instead of reading each. */
static void follow_index(struct segment *segment, struct place *place)
{
    byte_vector buffer = {0};
    struct slice entries = load_records(segment, place->previous, &buffer);
    struct chunk_header chunk;
    for (struct record record; record_next(&entries, &record) && record.header.id == RECORD_BLOCK &&
                               payload_take(&record.payload, &chunk, sizeof chunk) &&
                               fits(segment, &chunk, place->end - place->offset) &&
                               !segment_exceeds_allowance(segment, place->offset);) {
        add_block(segment, place->offset, &chunk);
        step_over(place, &chunk);
    }
    free(buffer.items);
}

/* The fault may be in the size of the block before, so the search starts inside that one. */
static void pass_over_damage(struct segment *segment, struct place *place, uint32_t claimed_size)
{
    segment_damage(segment, place->offset, "expected a whole block");
    uint64_t effort = place->offset - place->previous + claimed_size;
    uint64_t from = place->previous + 1;
    if (effort <= place->patience)
        place->patience -= effort;
    else
        from = place->offset + claimed_size + 1;
    uint64_t found = find_block(segment, from, place->end);
    if (found > place->offset)
        segment->recording->unread_chunks += (found - place->offset) / CHUNK_HEADER_1_SIZE + 1;
    place->offset = place->previous = found;
}

void index_blocks(struct segment *segment, uint64_t start, uint64_t end)
{
    struct place place = {start, start, end, .patience = 4 * (end - start)};
    while (place.offset < end && !segment_exceeds_allowance(segment, place.offset)) {
        struct chunk_header chunk;
        bool has_header = chunk_header_read(segment_place(segment, place.offset), &chunk) &&
                          fits(segment, &chunk, end - place.offset);
        if (has_header && is_believable(segment, place.offset, &chunk)) {
            add_block(segment, place.offset, &chunk);
            step_over(&place, &chunk);
            if (chunk.block.kind == BLOCK_INDEX)
                follow_index(segment, &place);
        } else if (segment->input->is_live) {
            return; /* It was being written when we learnt the file's size. */
        } else {
            pass_over_damage(segment, &place, has_header ? chunk.block.size : 0);
        }
    }
}
