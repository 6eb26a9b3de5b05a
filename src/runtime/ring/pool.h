/*
 * Hands out runs of the ring's units as chunks, oldest space first, without locks. A pinned unit
 * is skipped. All that decides where we write is private; the shared file is only written.
 */
#ifndef TDFT_RUNTIME_RING_POOL_H
#define TDFT_RUNTIME_RING_POOL_H

#include "layout/ring.h"

enum pool_kind {
    POOL_ORDINARY,
    POOL_RESERVED,
    POOL_KINDS
};

/* A run of units. One word, so that an interrupted thread never leaves half of one behind. */
typedef uint32_t claim_t;

enum {
    NO_CLAIM = 0
};

static inline uint32_t claim_unit(claim_t claim)
{
    return claim >> 7;
}

static inline uint32_t claim_count(claim_t claim)
{
    return claim & 127;
}

bool pools_init(const struct ring_view *ring, bool needs_populating);

/* Whether ordinary chunks still need new pages, and populating that many more bytes of them. */
bool pool_is_in_first_lap(void);
void pool_populate_ahead(size_t size);

/* Fetches the marks in this part of what is likely to be the next ordinary chunk. */
void pool_prefetch_ahead(size_t offset, size_t size);

/* Units for a chunk with `size` bytes of records. */
uint32_t pool_units_for(size_t size);

/* A fair size for a thread's next chunk: larger than its last while few units are pinned. */
uint32_t pool_share(uint32_t last_count);

/* The same for a reserved track. Idle ones must pin little of that small pool. */
uint32_t pool_reserved_share(uint32_t least, uint32_t last_count);

bool pool_is_crowded(void);

/* Pins from `least` to `wanted` units, or returns NO_CLAIM. */
claim_t pool_take(enum pool_kind kind, uint32_t least, uint32_t wanted);

struct chunk_header *pool_chunk(claim_t claim);
uint32_t pool_capacity(claim_t claim);

/* Makes the chunk visible once the caller has filled in its header. */
void pool_publish(claim_t claim, enum block_kind kind);

/* For the writer, after its last record. Not for a chunk whose header the drain may be reading. */
void pool_seal(claim_t claim);

/* The writer is done with the chunk. It stays readable until its units are taken again. */
void pool_release(claim_t claim);

/* The drain holds a chunk too, from before its first record until the last is written. */
void pool_hold_for_drain(claim_t claim);
bool pool_is_held_for_drain(claim_t claim);
void pool_release_from_drain(claim_t claim);

uint32_t pool_size(enum pool_kind kind);

#endif
