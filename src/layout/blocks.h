/* Runs of records turned into the checksummed blocks of snaps, streams and archives. */
#ifndef TDFT_LAYOUT_BLOCKS_H
#define TDFT_LAYOUT_BLOCKS_H

#include "layout/packing.h"

enum {
    /* A reader holds one block for each thread, so they are small: a quarter of a large chunk. */
    BLOCK_TARGET_SIZE = 16 * 1024,
    BLOCK_SIZE_LIMIT = 2 * BLOCK_DATA_LIMIT,
};

/*
 * A whole chunk finds more of its strings again, and leaves a reader fewer blocks to keep track of.
 * Only the first threads get such blocks, so that a crowd still takes little memory to read.
 */
static inline size_t block_target_of_track(uint32_t track)
{
    return track <= 64 ? 4 * BLOCK_TARGET_SIZE : BLOCK_TARGET_SIZE;
}

/*
 * Packs the front of `records`, which begins at `chunk->begin`, into `block`, which has room for
 * BLOCK_SIZE_LIMIT bytes. Moves `chunk` on to the state after them. Returns the block's size.
 */
size_t block_pack(struct packing_tables *tables, struct chunk_header *chunk, struct slice *records,
                  size_t enough, uint8_t *block);

/* Sets the size and checksum of a block whose other bytes are in place. */
void block_seal(uint8_t *block, size_t size, uint16_t codec);

/* Takes in what a clock or thread record says. */
void chunk_apply_note(struct chunk_header *chunk, const struct record *record);

#endif
