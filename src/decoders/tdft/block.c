#include "decoders/tdft/block.h"

#include "decoders/tdft/first_codec.h"
#include "layout/blocks.h"
#include "layout/versions.h"

#include <zstd.h>

void block_buffers_free(struct block_buffers *buffers)
{
    free(buffers->stored.items);
    free(buffers->inflated.items);
    ZSTD_freeDCtx(buffers->zstd);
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

struct slice read_into(byte_vector *buffer, struct input *input, uint64_t offset, size_t size)
{
    size = size < input->size ? size : (size_t)input->size;
    VECTOR_EXTEND(*buffer, size);
    return (struct slice){(const char *)buffer->items,
                          input_read(input, offset, buffer->items, size)};
}

bool chunk_header_read(struct block_place place, struct chunk_header *header)
{
    char stored[sizeof *header];
    if (!input_read_all(place.input, place.offset, stored, chunk_header_size(place.version)))
        return false;
    *header = chunk_header_load(stored, place.version);
    return true;
}

const char *block_check(struct block_buffers *buffers, struct block_place place,
                        struct chunk_header *header)
{
    if (!chunk_header_read(place, header) ||
        header->block.size < chunk_header_size(place.version) ||
        header->block.size > BLOCK_SIZE_LIMIT || header->end < header->begin ||
        header->end - header->begin > BLOCK_DATA_LIMIT)
        return "a block's sizes are impossible";
    size_t stored_size = header->block.size;
    VECTOR_EXTEND(buffers->stored, stored_size + PACKING_SLACK);
    struct slice block = {
        (const char *)buffers->stored.items,
        input_read(place.input, place.offset, buffers->stored.items, stored_size)};
    uint32_t checksum = block_checksum(slice_skip(block, sizeof header->block));
    bool is_intact = block.size == stored_size && checksums_agree(header->block.checksum, checksum);
    return is_intact ? NULL : "a block's checksum is wrong";
}

const char *block_load(struct block_buffers *buffers, struct block_place place,
                       struct chunk_header *header, byte_vector *records)
{
    const char *fault = block_check(buffers, place, header);
    if (fault)
        return fault;
    struct slice block = {(const char *)buffers->stored.items, header->block.size};
    struct slice data = slice_skip(block, chunk_header_size(place.version));
    size_t size = header->end - header->begin;
    VECTOR_EXTEND(*records, size + PACKING_SLACK);
    if ((header->block.codec & CODEC_ZSTD) && !inflate(buffers, &data))
        return "a block does not decompress";
    unsigned codec = header->block.codec & ~(unsigned)CODEC_ZSTD;
    bool is_whole = (codec == CODEC_PACKED && unpack_records(data, records->items, size)) ||
                    (codec == CODEC_FIRST && unpack_first_codec(data, records->items, size));
    return is_whole ? NULL : "a block does not unpack";
}
