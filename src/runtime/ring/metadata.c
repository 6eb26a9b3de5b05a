#include "runtime/ring/metadata.h"

#include "base/atomic.h"
#include "base/invariant.h"
#include "layout/seals.h"
#include "runtime/ring/recorder.h"

enum {
    FIRST_CHUNK_UNITS = 4,
    CHUNK_LIMIT = 1024
};

struct place {
    uint32_t offset;
    uint16_t chunk;
    uint16_t size;
};

static struct {
    claim_t current;
    uint32_t used; /* of `current` */
    uint32_t total_units;
    uint16_t highest_id;
    /* For the drain, which must not go by what the shared file says of places. */
    size_t total_size;
    size_t chunk_count;
    claim_t chunks[CHUNK_LIMIT];
    struct place definitions[RECORD_ID_COUNT];
} metadata;

void metadata_reset(void)
{
    INVARIANT(holds_recorder_lock());
    metadata.current = NO_CLAIM;
    if (metadata.chunk_count > 0)
        memset(metadata.definitions, 0,
               sizeof metadata.definitions[0] * (metadata.highest_id + 1U));
    metadata.chunk_count = metadata.total_size = metadata.total_units = 0;
}

struct slice metadata_records(size_t index)
{
    /* Pairs with the release in open_chunk. */
    if (index >= LOAD_ACQUIRE(metadata.chunk_count))
        return (struct slice){0};
    return chunk_records(&recorder.backing.ring, claim_unit(metadata.chunks[index]),
                         claim_count(metadata.chunks[index]));
}

struct slice metadata_definition(uint16_t record_id)
{
    if (metadata.definitions[record_id].size == 0)
        return slice_of("");
    return slice_first(slice_skip(metadata_records(metadata.definitions[record_id].chunk),
                                  metadata.definitions[record_id].offset),
                       metadata.definitions[record_id].size);
}

size_t metadata_size(void)
{
    return LOAD_RELAXED(metadata.total_size);
}

static bool open_chunk(size_t size, bool is_essential)
{
    /* Events matter more than their templates, which a reader can get from --defs. */
    uint32_t allowance = recorder.backing.ring.unit_count / (is_essential ? 2 : 3);
    uint32_t least = pool_units_for(size);
    uint32_t wanted = FIRST_CHUNK_UNITS + metadata.total_units / 4;
    if (metadata.total_units + least > allowance || metadata.chunk_count == CHUNK_LIMIT)
        return false;
    claim_t claim =
        pool_take(POOL_ORDINARY, least, wanted < UNITS_PER_SLAB ? wanted : UNITS_PER_SLAB);
    if (claim == NO_CLAIM)
        return false;
    memset(pool_chunk(claim), 0, offsetof(struct chunk_header, drained));
    pool_publish(claim, BLOCK_METADATA);
    metadata.current = metadata.chunks[metadata.chunk_count] = claim;
    /* Pairs with the acquire in metadata_records. */
    STORE_RELEASE(metadata.chunk_count, metadata.chunk_count + 1);
    metadata.used = 0;
    metadata.total_units += claim_count(claim);
    return true;
}

static void add_checksum(char *stored, size_t size)
{
    struct record record;
    if (!record_next(&(struct slice){stored, size}, &record))
        return;
    record.header.ticks = metadata_checksum(&record);
    memcpy(stored, &record.header, sizeof record.header);
}

void *metadata_append(const struct record_draft *draft)
{
    INVARIANT(holds_recorder_lock());
    size_t size = draft_size(draft);
    if (size > UINT16_MAX)
        return NULL;
    if ((metadata.current == NO_CLAIM || metadata.used + size > pool_capacity(metadata.current)) &&
        !open_chunk(size, draft->id != RECORD_TRACEPOINT))
        return NULL;
    INVARIANT(metadata.used + size <= pool_capacity(metadata.current));
    struct chunk_header *header = pool_chunk(metadata.current);
    char *record = (char *)(header + 1) + metadata.used;
    draft_write(draft, record);
    add_checksum(record, size);
    if (draft->id == RECORD_TRACEPOINT) {
        uint16_t id = ((const struct tracepoint_record *)(const void *)draft->fixed.data)->id;
        metadata.definitions[id].offset = metadata.used;
        metadata.definitions[id].chunk = (uint16_t)(metadata.chunk_count - 1);
        metadata.definitions[id].size = (uint16_t)size;
        metadata.highest_id = id > metadata.highest_id ? id : metadata.highest_id;
    }
    metadata.used += (uint32_t)size;
    STORE_RELAXED(metadata.total_size, metadata.total_size + size);
    /* Pairs with the acquire in chunk_published_size. */
    STORE_RELEASE(header->end, metadata.used);
    return record + sizeof(struct record_header);
}
