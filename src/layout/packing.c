#include "layout/packing.h"

#include "base/bytes.h"

enum {
    WORD = sizeof(uint64_t)
};

struct earlier {
    const uint8_t *payload;
    size_t size;
};

static inline uint8_t *put_varint(uint8_t *out, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out = (uint8_t)value;
    return out + 1;
}

static inline uint32_t take_varint(const uint8_t **at)
{
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

/* Zero beyond the end. A last part word is loaded backwards, into the header if need be. */
static inline uint64_t word_at(const uint8_t *payload, size_t size, size_t offset)
{
    if (offset + WORD <= size)
        return load64(payload + offset, false);
    if (offset >= size)
        return 0;
    return load64(payload + size - WORD, false) >> 8 * (offset + WORD - size);
}

static inline unsigned put_word(uint8_t *out, uint64_t word)
{
    memcpy(out, &word, WORD);
    return (unsigned)(71 - __builtin_clzll(word | 1)) / 8 - (word == 0);
}

static inline uint8_t *pack_payload(uint8_t *out, struct earlier now, struct earlier then)
{
    for (size_t offset = 0; offset < now.size; offset += (size_t)2 * WORD) {
        uint8_t *sizes = out++;
        unsigned first = put_word(out, word_at(now.payload, now.size, offset) ^
                                           word_at(then.payload, then.size, offset));
        unsigned second = 0;
        size_t next = offset + WORD;
        if (next < now.size)
            second = put_word(out + first, word_at(now.payload, now.size, next) ^
                                               word_at(then.payload, then.size, next));
        *sizes = (uint8_t)(first | second << 4);
        out += first + second;
    }
    return out;
}

uint8_t *pack_records(struct span *rest, size_t enough, uint8_t *out, bool *has_notes)
{
    struct earlier slots[PACKING_SLOTS] = {{0}};
    struct span left = *rest;
    uint32_t ticks = 0;
    bool notes = false;
    for (struct record record; rest->size - left.size < enough && record_next(&left, &record);) {
        struct earlier now = {(const uint8_t *)record.payload.data, record.payload.size};
        struct earlier *then = &slots[record.header.id % PACKING_SLOTS];
        bool is_resized = now.size != then->size;
        out = put_varint(out, (uint32_t)record.header.id << 1 | is_resized);
        if (is_resized)
            out = put_varint(out, (uint32_t)now.size);
        out = put_varint(out, record.header.ticks - ticks);
        out = pack_payload(out, now, *then);
        ticks = record.header.ticks;
        notes |= record.header.id < FIRST_TRACEPOINT_ID;
        *then = now;
    }
    *rest = left;
    *has_notes = notes;
    return out;
}

static inline uint64_t take_word(const uint8_t **at, unsigned size)
{
    uint64_t word = load64(*at, false);
    size = size < WORD ? size : WORD;
    *at += size;
    return size == WORD ? word : word & ((UINT64_C(1) << 8 * size) - 1);
}

bool unpack_records(struct span packed, uint8_t *records, size_t size)
{
    struct earlier slots[PACKING_SLOTS] = {{0}};
    const uint8_t *at = (const uint8_t *)packed.data;
    const uint8_t *end = at + packed.size;
    struct record_header header = {0};
    size_t done = 0;
    while (at < end) {
        uint32_t key = take_varint(&at);
        struct earlier *then = &slots[(key >> 1) % PACKING_SLOTS];
        size_t payload_size = key & 1 ? take_varint(&at) : then->size;
        size_t record_size = sizeof header + payload_size;
        if (record_size > size - done || record_size > UINT16_MAX)
            return false;
        header = (struct record_header){(uint16_t)(key >> 1), (uint16_t)record_size,
                                        header.ticks + take_varint(&at)};
        memcpy(records + done, &header, sizeof header);
        uint8_t *payload = records + done + sizeof header;
        for (size_t offset = 0; offset < payload_size; offset += (size_t)2 * WORD) {
            if (at >= end)
                return false;
            unsigned sizes = *at++;
            uint64_t first =
                take_word(&at, sizes & 15) ^ word_at(then->payload, then->size, offset);
            uint64_t second =
                take_word(&at, sizes >> 4) ^ word_at(then->payload, then->size, offset + WORD);
            memcpy(payload + offset, &first, WORD);
            memcpy(payload + offset + WORD, &second, WORD);
        }
        *then = (struct earlier){payload, payload_size};
        done += record_size;
    }
    return at == end && done == size;
}

static inline uint64_t stir(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    return state ^ state >> 32;
}

uint32_t block_checksum(struct span bytes)
{
    /* Four lanes, so that the multiplications overlap. */
    uint64_t lanes[4] = {1, 2, 3, 4};
    uint64_t sum = bytes.size;
    for (; bytes.size >= sizeof lanes; bytes = span_skip(bytes, sizeof lanes)) {
        for (size_t i = 0; i < COUNT_OF(lanes); i++)
            lanes[i] = stir(lanes[i], load64(bytes.data + i * WORD, false));
    }
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        sum = stir(sum, lanes[i]);
    for (size_t i = 0; i < bytes.size; i++)
        sum = stir(sum, (uint8_t)bytes.data[i]);
    return (uint32_t)sum;
}
