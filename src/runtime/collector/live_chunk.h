/* Looking at a chunk while its process may be reusing the units. */
#ifndef TDFT_RUNTIME_COLLECTOR_LIVE_CHUNK_H
#define TDFT_RUNTIME_COLLECTOR_LIVE_CHUNK_H

#include "base/atomic.h"
#include "layout/ring.h"

/* The chunk's number of units, if it still is the one with this serial number. Else 0. */
static inline uint32_t chunk_still_at(const struct ring_view *ring, uint32_t unit, uint64_t serial)
{
    /* Pairs with the release fence in pool_take: if we read newer bytes, we now see the change. */
    FENCE_ACQUIRE();
    uint32_t count = directory_chunk_at(ring->directory, ring->unit_count, unit);
    return count > 0 && LOAD_ACQUIRE(ring_chunk(ring, unit)->serial) == serial ? count : 0;
}

/* Copies the header of the chunk that starts here, and gives its number of units. Else 0. */
static inline uint32_t look_at_chunk(const struct ring_view *ring, uint32_t unit,
                                     struct chunk_header *header)
{
    if (directory_chunk_at(ring->directory, ring->unit_count, unit) == 0)
        return 0;
    uint64_t serial = LOAD_ACQUIRE(ring_chunk(ring, unit)->serial);
    uint32_t count = chunk_still_at(ring, unit, serial);
    if (count == 0)
        return 0;
    *header = *ring_chunk(ring, unit);
    header->end = (uint32_t)chunk_records(ring, unit, count).size;
    return chunk_still_at(ring, unit, serial) == count ? count : 0;
}

#endif
