/* Adding to a stream what only its recorder holds, once their process has ended. */
#ifndef TDFT_RUNTIME_COLLECTOR_FOLDING_H
#define TDFT_RUNTIME_COLLECTOR_FOLDING_H

#include "layout/ring.h"

/* All return false, with errno, on failure. */

/* `protection` is mmap's. To undo it, unmap `ring->size` bytes at `ring->header`. */
bool map_ring(struct ring_view *ring, int fd, int protection);

/*
 * Makes a stream ready for another segment at `end`, by dropping what follows its last whole one.
 */
bool stream_make_room(int fd, uint64_t *end);

/* Drops a segment that could not be finished. Keeps errno. */
void stream_cut_back(int fd, uint64_t end);

bool fold_ring(int ring_fd, int stream_fd);

#endif
