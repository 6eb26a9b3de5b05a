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
 * Packs the front of `records`, which begins at `chunk->begin`, into `block`, which has room for
 * BLOCK_SIZE_LIMIT bytes. Moves `chunk` on to the state after them. Returns the block's size.
 */
size_t block_pack(struct chunk_header *chunk, struct slice *records, size_t enough, uint8_t *block);

/* Sets the size and checksum of a block whose other bytes are in place. */
void block_seal(uint8_t *block, size_t size, uint16_t codec);

/* Takes in what a clock or thread record says. */
void chunk_apply_note(struct chunk_header *chunk, const struct record *record);

#endif
