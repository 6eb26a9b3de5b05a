#include "decoders/tdft/block.h"

#include "layout/blocks.h"
#include "layout/versions.h"

#include <zstd.h>

void block_buffers_free(struct block_buffers *buffers)
{
    free(buffers->stored.items);
    free(buffers->inflated.items);
    ZSTD_freeDCtx(buffers->zstd);
}

static bool is_intact(struct slice block, uint32_t checksum)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    /* A fuzzer cannot guess checksums, and has to get past them. */
    return block.size > 0 && checksum != 0;
#else
    return block_checksum(slice_skip(block, sizeof(struct block_header))) == checksum;
#endif
}

static bool inflate(struct block_buffers *buffers, struct slice *data)
{
    if (!buffers->zstd)
        buffers->zstd = ZSTD_createDCtx();
    if (!buffers->zstd)
        out_of_memory();
    VECTOR_EXTEND(buffers->inflated, BLOCK_SIZE_LIMIT + PACKING_SLACK);
    size_t size = ZSTD_decompressDCtx(buffers->zstd, buffers->inflated.items, BLOCK_SIZE_LIMIT,
                                      data->data, data->size);
    *data = (struct slice){(const char *)buffers->inflated.items, size};
    return !ZSTD_isError(size);
}

bool chunk_header_read(struct block_place place, struct chunk_header *header)
{
    char stored[sizeof *header];
    if (!input_read_all(place.input, place.offset, stored, chunk_header_size(place.version)))
        return false;
    *header = chunk_header_load(stored, place.version);
    return true;
}

const char *block_load(struct block_buffers *buffers, struct block_place place,
                       struct chunk_header *header, byte_vector *records)
{
    size_t header_size = chunk_header_size(place.version);
    if (!chunk_header_read(place, header) || header->block.size < header_size ||
        header->block.size > BLOCK_SIZE_LIMIT || header->end < header->begin ||
        header->end - header->begin > BLOCK_DATA_LIMIT)
        return "a block's sizes are impossible";
    size_t stored_size = header->block.size;
    VECTOR_EXTEND(buffers->stored, stored_size + PACKING_SLACK);
    struct slice block = {
        (const char *)buffers->stored.items,
        input_read(place.input, place.offset, buffers->stored.items, stored_size)};
    if (block.size != stored_size || !is_intact(block, header->block.checksum))
        return "a block's checksum is wrong";

    struct slice data = slice_skip(block, header_size);
    size_t size = header->end - header->begin;
    VECTOR_EXTEND(*records, size + PACKING_SLACK);
    if ((header->block.codec & CODEC_ZSTD) && !inflate(buffers, &data))
        return "a block does not decompress";
    bool is_packed = (header->block.codec & ~CODEC_ZSTD) == CODEC_PACKED;
    return is_packed && unpack_records(data, records->items, size) ? NULL
                                                                   : "a block does not unpack";
}
