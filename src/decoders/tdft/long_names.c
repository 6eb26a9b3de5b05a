#include "decoders/tdft/long_names.h"

#include "decoders/tdft/block.h"
#include "layout/records.h"

bool starts_with_thread_record(struct slice records)
{
    struct record record;
    return record_next(&records, &record) && record.header.id == RECORD_THREAD;
}

/* Null data if the block names no thread. */
static struct slice last_name_in(struct stored_track *track, const struct extent *extent,
                                 byte_vector *buffer)
{
    const struct origin *origin = extent_origin(track, extent);
    struct block_place place = {origin->input, extent->offset, origin->version};
    struct chunk_header chunk;
    struct slice name = {0};
    if (origin->segment_kind == SEGMENT_RECORDER ||
        block_load(&track->recording->index->buffers, place, &chunk, buffer))
        return name;
    struct slice records = {(const char *)buffer->items, chunk.end - chunk.begin};
    for (struct record record; record_next(&records, &record);) {
        if (record.header.id == RECORD_THREAD)
            name = slice_skip(record.payload, sizeof chunk.thread);
    }
    return name;
}

struct slice name_before_extent(struct stored_track *track, const struct extent *extent,
                                const struct chunk_header *header, byte_vector *buffer)
{
    /* A chunk has few blocks, unless its file is made to waste our time. */
    const ptrdiff_t most_blocks = 1024;
    struct slice cut = {header->thread_name, sizeof header->thread_name};
    for (const struct extent *earlier = extent; earlier > track->extents.items &&
                                                extent - earlier < most_blocks &&
                                                (--earlier)->sequence == extent->sequence;) {
        struct slice name = last_name_in(track, earlier, buffer);
        if (name.data)
            return slice_equals(slice_first(name, cut.size), cut) ? name : cut;
    }
    return cut;
}
