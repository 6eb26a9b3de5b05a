/* Moving a lane from a full chunk to a new one. */
#ifndef TDFT_RUNTIME_THREADS_CHUNKS_H
#define TDFT_RUNTIME_THREADS_CHUNKS_H

#include "runtime/threads/lanes.h"

enum room {
    ROOM_READY,
    ROOM_NONE,
    ROOM_LATER /* once the drain has caught up */
};

/* For a lane at its limit. True if that was only a stop, and `size` bytes fit in its chunk. */
bool go_on_in_chunk(struct lane *lane, size_t size);

/* The new chunk has room for a record of `size` bytes, whose time is `ticks`. */
enum room change_chunk(struct lane *lane, size_t size, uint64_t ticks);

/*
 * The same in a guard. A jump out of a chunk change can leak the chunk. Blocking signals costs more
 * than the change itself, so only threads that have been interrupted before do it. That bounds the
 * leak at one. While streaming all do, since the drain's accounts must stay exact.
 */
enum room change_chunk_undisturbed(struct lane *lane, size_t size, uint64_t ticks);

#endif
