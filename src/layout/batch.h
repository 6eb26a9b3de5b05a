/*
 * Blocks gathered for one write, behind an index block that repeats their headers. A reader then
 * learns of a whole batch with one read, wherever the file was cut. Nothing here allocates.
 */
#ifndef TDFT_LAYOUT_BATCH_H
#define TDFT_LAYOUT_BATCH_H

#include "layout/blocks.h"

enum {
    BATCH_TARGET_SIZE = 256 * 1024,
    BATCH_BLOCK_LIMIT = 128,
    INDEX_ENTRY_SIZE = sizeof(struct record_header) + sizeof(struct chunk_header),
    INDEX_SIZE_LIMIT = 2 * BATCH_BLOCK_LIMIT * INDEX_ENTRY_SIZE,
};

/* A zeroed one is empty. */
struct block_batch {
    size_t size; /* of the blocks, without their index */
    size_t count;
    uint32_t recording; /* of the blocks */
    struct packing_tables tables;
    char entries[BATCH_BLOCK_LIMIT * INDEX_ENTRY_SIZE];
    uint8_t bytes[INDEX_SIZE_LIMIT + BATCH_TARGET_SIZE + BLOCK_SIZE_LIMIT];
};

/* Room for a block of BLOCK_SIZE_LIMIT bytes, unless the batch is full. */
static inline uint8_t *batch_next_block(struct block_batch *batch)
{
    return batch->bytes + INDEX_SIZE_LIMIT + batch->size;
}

static inline bool batch_is_full(const struct block_batch *batch)
{
    return batch->size >= BATCH_TARGET_SIZE || batch->count == BATCH_BLOCK_LIMIT;
}

/* Takes in the sealed block at batch_next_block. */
void batch_keep_block(struct block_batch *batch);
/*
 * Empties the batch. The bytes to write are valid until its next block. The index is left out
 * where it would make them more than `room`, or would save a reader next to nothing.
 */
struct slice batch_finish(struct block_batch *batch, uint64_t room);

#endif
