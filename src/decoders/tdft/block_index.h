/* The blocks of a snap, a stream or an archive. Only those of metadata are read now. */
#ifndef TDFT_DECODERS_TDFT_BLOCK_INDEX_H
#define TDFT_DECODERS_TDFT_BLOCK_INDEX_H

#include "decoders/tdft/segment.h"

/* Takes in the blocks of the segment's recording that lie between two offsets of its input. */
void index_blocks(struct segment *segment, uint64_t start, uint64_t end);

#endif
