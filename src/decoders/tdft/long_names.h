/* A thread's name that is too long for a block's header is in the first record of its chunk. */
#ifndef TDFT_DECODERS_TDFT_LONG_NAMES_H
#define TDFT_DECODERS_TDFT_LONG_NAMES_H

#include "decoders/tdft/recording.h"

static inline bool name_may_be_cut(const struct chunk_header *chunk)
{
    return chunk->thread_name[sizeof chunk->thread_name - 1] != '\0';
}

bool starts_with_thread_record(struct slice records);

/*
 * The name in force where `extent` starts, from the earlier blocks of its chunk; else the one in
 * its header. It lies in `buffer`, or in that header.
 */
struct slice name_before_extent(struct stored_track *track, const struct extent *extent,
                                const struct chunk_header *header, byte_vector *buffer);

#endif
