/* A recording's tracks: gathered from every segment, and then put in order. */
#ifndef TDFT_DECODERS_TDFT_TRACKS_H
#define TDFT_DECODERS_TDFT_TRACKS_H

#include "decoders/tdft/recording.h"

/* For a chunk or block whose header is at `offset`. It may be of any kind. */
void tracks_add_extent(struct recording *recording, struct origin origin, uint64_t offset,
                       const struct chunk_header *chunk);
/* Once all inputs are indexed. Also works out what the recording lacks. */
void tracks_finish(struct recording *recording);
void tracks_free(struct recording *recording);

#endif
