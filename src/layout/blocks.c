#include "layout/blocks.h"

#include "base/calendar.h"

void chunk_apply_note(struct chunk_header *chunk, const struct record *record)
{
    struct slice payload = record->payload;
    if (record->header.id == RECORD_CLOCK) {
        payload_take(&payload, &chunk->clock, sizeof chunk->clock);
    } else if (record->header.id == RECORD_THREAD &&
               payload_take(&payload, &chunk->thread, sizeof chunk->thread)) {
        memset(chunk->thread_name, 0, sizeof chunk->thread_name);
        memcpy(chunk->thread_name, payload.data,
               slice_first(payload, sizeof chunk->thread_name).size);
    }
}

void block_seal(uint8_t *block, size_t size, uint16_t codec)
{
    struct block_header header;
    memcpy(&header, block, sizeof header);
    header.magic = BLOCK_MAGIC;
    header.codec = codec;
    header.size = (uint32_t)size;
    header.checksum =
        block_checksum((struct slice){(const char *)block + sizeof header, size - sizeof header});
    memcpy(block, &header, sizeof header);
}

/* The period of records among which the clock may change. Leaves `chunk` as it is after them. */
static struct period follow_notes(struct chunk_header *chunk, struct slice records)
{
    struct period period = {INT64_MAX, INT64_MIN};
    for (struct record record; record_next(&records, &record);) {
        chunk_apply_note(chunk, &record);
        if (!record_has_time(&record))
            continue;
        int64_t time_ns = clock_record_time(&chunk->clock, record.header.ticks);
        period.from_ns = time_ns < period.from_ns ? time_ns : period.from_ns;
        period.to_ns = time_ns > period.to_ns ? time_ns : period.to_ns;
    }
    return period;
}

size_t block_pack(struct packing_tables *tables, struct chunk_header *chunk, struct slice *records,
                  size_t enough, uint8_t *block)
{
    struct slice taken = *records;
    struct packing_summary summary;
    uint8_t *end = pack_records(tables, records, enough, block + sizeof *chunk, &summary);
    taken.size -= records->size;
    /* Someone has written over the ring. What follows cannot be walked. */
    if (taken.size == 0)
        *records = slice_skip(*records, records->size);

    struct chunk_header header = *chunk;
    struct period period;
    struct record first;
    if (!summary.has_notes && record_next(&(struct slice){taken.data, taken.size}, &first))
        period = (struct period){clock_record_time(&chunk->clock, first.header.ticks),
                                 clock_record_time(&chunk->clock, summary.highest_ticks)};
    else
        period = follow_notes(chunk, taken);
    header.first_ns = period.from_ns;
    header.last_ns = period.to_ns;
    header.end = chunk->begin += (uint32_t)taken.size;
    memcpy(block, &header, sizeof header);
    block_seal(block, (size_t)(end - block), CODEC_PACKED);
    return (size_t)(end - block);
}
