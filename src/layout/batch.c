#include "layout/batch.h"

#include "base/invariant.h"

enum {
    FEWEST_INDEXED_BLOCKS = 8
};

void batch_keep_block(struct block_batch *batch)
{
    INVARIANT(!batch_is_full(batch));
    struct chunk_header header;
    memcpy(&header, batch_next_block(batch), sizeof header);
    draft_write(&(struct record_draft){.id = RECORD_BLOCK, .fixed = BYTES_OF(header)},
                batch->entries + batch->count++ * INDEX_ENTRY_SIZE);
    batch->size += header.block.size;
    batch->recording = header.recording;
}

struct slice batch_finish(struct block_batch *batch, uint64_t room)
{
    uint8_t *blocks = batch->bytes + INDEX_SIZE_LIMIT;
    size_t index_size = 0;
    if (batch->count >= FEWEST_INDEXED_BLOCKS) {
        struct slice entries = {batch->entries, batch->count * INDEX_ENTRY_SIZE};
        INVARIANT(sizeof(struct chunk_header) + packed_bound(entries.size) <= INDEX_SIZE_LIMIT);
        struct chunk_header index = {.block.kind = BLOCK_INDEX, .recording = batch->recording};
        index_size = block_pack(&batch->tables, &index, &entries, SIZE_MAX, batch->bytes);
    }
    if (index_size + batch->size > room)
        index_size = 0;
    struct slice whole = {memmove(blocks - index_size, batch->bytes, index_size),
                          index_size + batch->size};
    batch->size = batch->count = 0;
    return whole;
}
