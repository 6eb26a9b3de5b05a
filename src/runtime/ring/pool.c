#include "runtime/ring/pool.h"

#include "base/atomic.h"
#include "base/invariant.h"
#include "base/pages.h"
#include "layout/seals.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/warn.h"
#include "runtime/ring/populate.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FIRST_CHUNK_UNITS = 4,
    GROWTH = 4,
    RESERVED_FRACTION = 32,
    /* Pages are populated for this many of the largest chunks beyond the hand. */
    SLABS_AHEAD = 2
};

struct slab {
    uint64_t pinned;                 /* a bit for each unit */
    uint8_t holders[UNITS_PER_SLAB]; /* by a chunk's first unit */
};

enum {
    HELD_BY_WRITER = 1,
    HELD_BY_DRAIN = 2
};

struct pool {
    uint32_t first_unit;
    uint32_t end_unit; /* shrinks if the file system fills up */
    uint32_t hand;     /* where the next search starts */
    size_t populated;  /* bytes of the ring's units; the hand's first lap needs them in order */
};

static struct {
    struct ring_view ring;
    struct slab *slabs;
    /* Each change of chunk writes these. */
    NEW_CACHE_LINE struct pool pools[POOL_KINDS];
    int32_t owned_units; /* pinned by writers */
    bool shrink_reported;
} space;

static size_t offset_of(uint32_t unit)
{
    return (size_t)unit * space.ring.unit_size;
}

bool pools_init(const struct ring_view *view, bool needs_populating)
{
    uint32_t slab_count = view->unit_count / UNITS_PER_SLAB;
    space.slabs = pages_allocate(slab_count * sizeof *space.slabs);
    if (!space.slabs)
        return false;
    space.ring = *view;
    memset(view->directory, UNIT_FREE, view->unit_count);
    uint32_t boundary = (slab_count - 1 - slab_count / RESERVED_FRACTION) * UNITS_PER_SLAB;
    space.pools[POOL_ORDINARY] = (struct pool){.end_unit = boundary};
    space.pools[POOL_RESERVED] =
        (struct pool){boundary, view->unit_count, boundary, offset_of(boundary)};
    for (size_t i = 0; !needs_populating && i < POOL_KINDS; i++)
        space.pools[i].populated = SIZE_MAX;
    space.owned_units = 0;
    return true;
}

uint32_t pool_units_for(size_t size)
{
    return (uint32_t)((sizeof(struct chunk_header) + size + space.ring.unit_size - 1) /
                      space.ring.unit_size);
}

/* Large chunks may pin 3/8 of the ring. The rest is history, and room for more threads. */
static int32_t spare_units(void)
{
    return (int32_t)(LOAD_RELAXED(space.pools[POOL_ORDINARY].end_unit) / 8 * 3) -
           LOAD_RELAXED(space.owned_units);
}

uint32_t pool_share(uint32_t last_count)
{
    int32_t share = spare_units() / 8;
    uint32_t wanted = last_count ? last_count * GROWTH : FIRST_CHUNK_UNITS;
    if (wanted > UNITS_PER_SLAB)
        wanted = UNITS_PER_SLAB;
    if (share < 1)
        return 1;
    return wanted < (uint32_t)share ? wanted : (uint32_t)share;
}

uint32_t pool_reserved_share(uint32_t least, uint32_t last_count)
{
    uint32_t most = pool_size(POOL_RESERVED) / RESERVED_FRACTION;
    uint32_t wanted = last_count + 1 < most ? last_count + 1 : most;
    return wanted > least ? wanted : least + 1;
}

bool pool_is_crowded(void)
{
    return spare_units() < LOAD_RELAXED(space.owned_units);
}

static uint64_t claim_bits(claim_t claim)
{
    return UINT64_MAX >> (UNITS_PER_SLAB - claim_count(claim))
                             << claim_unit(claim) % UNITS_PER_SLAB;
}

/* The first free run of at least `least` units from `unit` to the end of its slab. */
static claim_t find_run(uint32_t unit, uint32_t least, uint32_t wanted)
{
    uint32_t slab_start = unit - unit % UNITS_PER_SLAB;
    uint64_t free = ~LOAD_RELAXED(space.slabs[unit / UNITS_PER_SLAB].pinned) &
                    UINT64_MAX << unit % UNITS_PER_SLAB;
    while (free) {
        uint32_t start = (uint32_t)__builtin_ctzll(free);
        uint64_t taken_after = ~(free >> start);
        uint32_t length = taken_after ? (uint32_t)__builtin_ctzll(taken_after) : UNITS_PER_SLAB;
        claim_t run = (slab_start + start) << 7 | (length < wanted ? length : wanted);
        if (length >= least)
            return run;
        free &= ~claim_bits(run);
    }
    return NO_CLAIM;
}

static bool populate_up_to(struct pool *pool, size_t end)
{
    size_t start = LOAD_RELAXED(pool->populated);
    if (start >= end)
        return true;
    end += -end % RING_PAGE_SIZE;
    if (!populate(space.ring.units + start, end - start))
        return false;
    while (start < end && !COMPARE_EXCHANGE(pool->populated, start, end))
        continue;
    return true;
}

bool pool_is_in_first_lap(void)
{
    const struct pool *pool = &space.pools[POOL_ORDINARY];
    return LOAD_RELAXED(pool->populated) < offset_of(LOAD_RELAXED(pool->end_unit));
}

void pool_populate_ahead(size_t size)
{
    struct pool *pool = &space.pools[POOL_ORDINARY];
    size_t start = LOAD_RELAXED(pool->populated);
    size_t far_enough = offset_of(LOAD_RELAXED(pool->hand) + SLABS_AHEAD * UNITS_PER_SLAB);
    size_t end = offset_of(LOAD_RELAXED(pool->end_unit));
    /* A failure is met again, and dealt with, when a chunk needs the pages. */
    if (start < end && start < far_enough)
        populate_up_to(pool, end - start > size ? start + size : end);
}

void pool_prefetch_ahead(size_t offset, size_t size)
{
    const struct pool *pool = &space.pools[POOL_ORDINARY];
    size_t start = offset_of(LOAD_RELAXED(pool->hand)) + offset;
    size_t end = offset_of(LOAD_RELAXED(pool->end_unit));
    for (size_t at = start; at < start + size && at < end; at += RING_PAGE_SIZE)
        __builtin_prefetch(space.ring.units + (at | (RING_PAGE_SIZE - 1)), 1);
}

static bool back_run(struct pool *pool, claim_t run)
{
    uint32_t slab_start = claim_unit(run) - claim_unit(run) % UNITS_PER_SLAB;
    /* If no busy writer has gone ahead, one call serves the small chunks of many threads. */
    if (offset_of(claim_unit(run) + claim_count(run)) <= LOAD_RELAXED(pool->populated) ||
        populate_up_to(pool, offset_of(slab_start + UNITS_PER_SLAB)))
        return true;
    uint32_t end = LOAD_RELAXED(pool->end_unit);
    while (slab_start < end && !COMPARE_EXCHANGE(pool->end_unit, end, slab_start))
        continue;
    if (!EXCHANGE(space.shrink_reported, true))
        warn("the recorder's file system is full; going on with a shorter history", NULL);
    return false;
}

static bool pin(claim_t run)
{
    struct slab *slab = &space.slabs[claim_unit(run) / UNITS_PER_SLAB];
    uint64_t pinned = LOAD_RELAXED(slab->pinned);
    /* Pairs with the clearing of these bits in unpin: the last user has finished with them. */
    while (!(pinned & claim_bits(run))) {
        if (COMPARE_EXCHANGE(slab->pinned, pinned, pinned | claim_bits(run)))
            return true;
    }
    return false;
}

static void unpin(claim_t claim)
{
    FETCH_AND(space.slabs[claim_unit(claim) / UNITS_PER_SLAB].pinned, ~claim_bits(claim));
}

static uint8_t *holders_of(claim_t claim)
{
    struct slab *slab = &space.slabs[claim_unit(claim) / UNITS_PER_SLAB];
    return &slab->holders[claim_unit(claim) % UNITS_PER_SLAB];
}

static void let_go(claim_t claim, uint8_t holder)
{
    /* Pairs with the other holder's call, so that the one who unpins has seen all that both did. */
    if (FETCH_AND(*holders_of(claim), (uint8_t)~holder) == holder)
        unpin(claim);
}

static claim_t search(struct pool *pool, uint32_t least, uint32_t wanted)
{
    uint32_t hand = LOAD_RELAXED(pool->hand);
    uint32_t unit = hand;
    for (uint32_t searched = 0;;) {
        uint32_t end = LOAD_RELAXED(pool->end_unit);
        if (end == pool->first_unit || searched > end - pool->first_unit)
            return NO_CLAIM;
        if (unit >= end)
            unit = pool->first_unit;
        claim_t run = find_run(unit, least, wanted);
        if (run == NO_CLAIM || !back_run(pool, run)) {
            unit += UNITS_PER_SLAB - unit % UNITS_PER_SLAB;
            searched += UNITS_PER_SLAB;
        } else if (!COMPARE_EXCHANGE(pool->hand, hand, claim_unit(run) + claim_count(run))) {
            unit = hand;
            searched = 0;
        } else if (pin(run)) {
            return run;
        } else {
            hand = claim_unit(run) + claim_count(run);
        }
    }
}

/* Not against the pool's end, which another thread may have just moved. */
static bool lies_in_pool(claim_t claim, enum pool_kind kind)
{
    uint32_t end =
        kind == POOL_ORDINARY ? space.pools[POOL_RESERVED].first_unit : space.ring.unit_count;
    return claim_unit(claim) >= space.pools[kind].first_unit &&
           claim_unit(claim) + claim_count(claim) <= end;
}

claim_t pool_take(enum pool_kind kind, uint32_t least, uint32_t wanted)
{
    if (least > UNITS_PER_SLAB)
        return NO_CLAIM;
    if (wanted < least)
        wanted = least;
    /* Scraps between pinned chunks would make a busy thread change chunks too often. */
    uint32_t decent = wanted / GROWTH > least ? wanted / GROWTH : least;
    claim_t claim = search(&space.pools[kind], decent, wanted);
    if (claim == NO_CLAIM && decent > least)
        claim = search(&space.pools[kind], least, wanted);
    if (claim == NO_CLAIM)
        return NO_CLAIM;
    INVARIANT(lies_in_pool(claim, kind));
    INVARIANT(claim_count(claim) >= least && claim_count(claim) <= wanted);
    INVARIANT(claim_unit(claim) % UNITS_PER_SLAB + claim_count(claim) <= UNITS_PER_SLAB);

    FETCH_ADD(space.owned_units, (int32_t)claim_count(claim));
    STORE_RELAXED(*holders_of(claim), HELD_BY_WRITER);
    STORE_RELAXED(space.ring.directory[claim_unit(claim)], UNIT_FREE);
    /* Pairs with the acquire fence in copy_chunk: whoever sees the new header sees this byte. */
    FENCE_RELEASE();
    return claim;
}

struct chunk_header *pool_chunk(claim_t claim)
{
    return ring_chunk(&space.ring, claim_unit(claim));
}

uint32_t pool_capacity(claim_t claim)
{
    return claim_count(claim) * space.ring.unit_size - (uint32_t)sizeof(struct chunk_header);
}

static struct chunk_pages pages_of(claim_t claim)
{
    return (struct chunk_pages){(size_t)((char *)pool_chunk(claim) - (char *)space.ring.header),
                                (size_t)claim_count(claim) * space.ring.unit_size};
}

void pool_publish(claim_t claim, enum block_kind kind)
{
    struct chunk_header *chunk = pool_chunk(claim);
    uint8_t *directory = space.ring.directory + claim_unit(claim);
    struct chunk_pages pages = pages_of(claim);
    chunk->block = (struct block_header){
        .magic = BLOCK_MAGIC, .kind = (uint16_t)kind, .size = (uint32_t)pages.size};
    chunk->begin = 0;
    STORE_RELAXED(chunk->drained, 0);
    STORE_RELAXED(chunk->end, 0);
    /* Pairs with the load in ring_copy, which takes this track's earlier chunks as final. */
    chunk->serial = FETCH_ADD(space.ring.header->next_serial, 1);
    chunk_mark_pages(chunk, pages);
    for (uint32_t i = 1; i < claim_count(claim); i++)
        STORE_RELAXED(directory[i], UNIT_TAIL);
    /* Pairs with the acquire in directory_chunk_at. */
    STORE_RELEASE(directory[0], (uint8_t)claim_count(claim));
    /* Pairs with the acquire fence in copy_chunk: whoever sees our records sees the tail bytes. */
    FENCE_RELEASE();
}

void pool_seal(claim_t claim)
{
    struct chunk_header *chunk = pool_chunk(claim);
    struct slice records = chunk_records(&space.ring, claim_unit(claim), claim_count(claim));
    /* Death before this store leaves the chunk as if it were open. */
    STORE_RELAXED(chunk->block.checksum, chunk_seal(chunk, pages_of(claim), records.size));
}

void pool_release(claim_t claim)
{
    if (claim == NO_CLAIM)
        return;
    FETCH_SUB(space.owned_units, (int32_t)claim_count(claim));
    let_go(claim, HELD_BY_WRITER);
}

void pool_hold_for_drain(claim_t claim)
{
    INVARIANT(LOAD_RELAXED(*holders_of(claim)) == HELD_BY_WRITER);
    STORE_RELAXED(*holders_of(claim), HELD_BY_WRITER | HELD_BY_DRAIN);
}

bool pool_is_held_for_drain(claim_t claim)
{
    return LOAD_RELAXED(*holders_of(claim)) & HELD_BY_DRAIN;
}

void pool_release_from_drain(claim_t claim)
{
    INVARIANT(pool_is_held_for_drain(claim));
    let_go(claim, HELD_BY_DRAIN);
}

uint32_t pool_size(enum pool_kind kind)
{
    return LOAD_RELAXED(space.pools[kind].end_unit) - space.pools[kind].first_unit;
}
