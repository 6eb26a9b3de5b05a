#include "layout/seals.h"

#include "base/bytes.h"
#include "layout/packing.h"

enum {
    SAMPLE_WORDS = 8,
    SAMPLE_SIZE = SAMPLE_WORDS * sizeof(uint64_t)
};

void chunk_mark_pages(struct chunk_header *chunk, struct chunk_pages pages)
{
    uint64_t serial = chunk->serial;
    for (size_t end = 0; end < pages.size;) {
        end = page_end(pages, end);
        uint64_t mark = page_mark(serial, end);
        memcpy((char *)chunk + end - sizeof mark, &mark, sizeof mark);
    }
}

static inline uint64_t take_sample(uint64_t sum, const char *bytes)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < SAMPLE_WORDS; i++)
        sum += load64(bytes + i * sizeof sum, false);
    return checksum_stir(sum, 0);
}

uint32_t chunk_seal(const void *chunk, struct chunk_pages pages, size_t records_size)
{
    const char *bytes = chunk;
    size_t last = sizeof(struct chunk_header) + records_size - SAMPLE_SIZE;
    uint64_t sum = take_sample(records_size, bytes + sizeof(struct block_header));
    for (size_t at = page_end(pages, 0); at < last; at += RING_PAGE_SIZE)
        sum = take_sample(sum, bytes + at);
    return (uint32_t)take_sample(sum, bytes + last) | 1;
}

uint32_t metadata_checksum(const struct record *record)
{
    bool changes_in_place =
        record->header.id == RECORD_ACTIVE || record->header.id == RECORD_LEDGER;
    size_t size = changes_in_place ? sizeof(uint32_t) : record->payload.size;
    return block_checksum(slice_first(record->payload, size)) + record->header.id;
}
