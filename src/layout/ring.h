/*
 * A mapped recorder segment, as seen by anyone.
 *
 * A chunk exists while its directory bytes read "N, tail, ... tail". A writer that takes units
 * first sets their bytes to free, which ends every older chunk that they overlap, then writes the
 * header, and then publishes the bytes, the first one last. So wherever the writer dies, each
 * chunk in the directory is whole up to its `end`.
 */
#ifndef TDFT_LAYOUT_RING_H
#define TDFT_LAYOUT_RING_H

#include "base/slice.h"
#include "layout/format.h"

/* A checked copy of the geometry. The mapping is shared, so its own fields are never trusted. */
struct ring_view {
    struct recorder_header *header;
    uint8_t *directory;
    uint8_t *units;
    size_t size;
    uint32_t unit_size;
    uint32_t unit_count;
    unsigned version;
    struct slice options;
    struct slice history;
};

bool ring_geometry_is_valid(const struct recorder_header *header);
bool ring_view_open(struct ring_view *view, void *mapping, size_t size);

/* In a ring of version 1, only the members up to `clock` are in these places. */
static inline struct chunk_header *ring_chunk(const struct ring_view *view, uint32_t unit)
{
    return (struct chunk_header *)(void *)(view->units + (size_t)unit * view->unit_size);
}

/* The number of units in the chunk that starts at `unit`, or 0 if none does. */
uint32_t directory_chunk_at(const uint8_t *directory, uint32_t unit_count, uint32_t unit);

/* The finished records of a chunk of `count` units. */
struct slice chunk_records(const struct ring_view *view, uint32_t unit, uint32_t count);

/*
 * Copies a ring that may be in use into `view->size` zeroed bytes. The copy holds only chunks
 * that existed at the start and were not overwritten on the way.
 */
void ring_copy(const struct ring_view *view, void *destination, struct ring_view *copy);

#endif
