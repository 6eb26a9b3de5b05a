#include "layout/blocks.h"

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

size_t block_pack(struct chunk_header *chunk, struct slice *records, size_t enough, uint8_t *block)
{
    struct slice taken = *records;
    bool has_notes;
    uint8_t *end = pack_records(records, enough, block + sizeof *chunk, &has_notes);
    taken.size -= records->size;
    /* Someone has written over the ring. What follows cannot be walked. */
    if (taken.size == 0)
        *records = slice_skip(*records, records->size);

    chunk->drained = 0;
    chunk->end = chunk->begin + (uint32_t)taken.size;
    memcpy(block, chunk, sizeof *chunk);
    block_seal(block, (size_t)(end - block), CODEC_PACKED);

    chunk->begin = chunk->end;
    for (struct record record; has_notes && record_next(&taken, &record);)
        chunk_apply_note(chunk, &record);
    return (size_t)(end - block);
}
