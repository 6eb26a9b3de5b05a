/* The chunks and the state of a recorder segment. */
#ifndef TDFT_DECODERS_TDFT_RING_INDEX_H
#define TDFT_DECODERS_TDFT_RING_INDEX_H

#include "decoders/tdft/segment.h"

void index_ring(struct segment *segment);

#endif
