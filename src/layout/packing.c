#include "layout/packing.h"

#include "base/bytes.h"

enum {
    WORD = sizeof(uint64_t),
    PAIR = 2 * WORD
};

struct payload {
    const uint8_t *bytes;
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
    if (**at < 0x80)
        return *(*at)++;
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
static inline uint64_t word_at(struct payload payload, size_t offset)
{
    if (offset + WORD <= payload.size)
        return load64(payload.bytes + offset, false);
    if (offset >= payload.size)
        return 0;
    return load64(payload.bytes + payload.size - WORD, false) >> 8 * (offset + WORD - payload.size);
}

static inline unsigned put_word(uint8_t *out, uint64_t word)
{
    memcpy(out, &word, WORD);
    return (unsigned)(71 - __builtin_clzll(word | 1)) / 8 - (word == 0);
}

static inline uint8_t *put_pair(uint8_t *out, uint64_t first, uint64_t second)
{
    unsigned first_size = put_word(out + 1, first);
    unsigned second_size = put_word(out + 1 + first_size, second);
    *out = (uint8_t)(first_size | second_size << 4);
    return out + 1 + first_size + second_size;
}

static inline uint8_t *pack_payload(uint8_t *out, struct payload now, struct payload then)
{
    size_t shared = now.size < then.size ? now.size : then.size;
    size_t offset = 0;
    for (; offset + PAIR <= shared; offset += PAIR) {
        const uint8_t *fresh = now.bytes + offset;
        const uint8_t *old = then.bytes + offset;
        out = put_pair(out, load64(fresh, false) ^ load64(old, false),
                       load64(fresh + WORD, false) ^ load64(old + WORD, false));
    }
    for (; offset < now.size; offset += PAIR) {
        size_t next = offset + WORD;
        out = put_pair(out, word_at(now, offset) ^ word_at(then, offset),
                       next < now.size ? word_at(now, next) ^ word_at(then, next) : 0);
    }
    return out;
}

uint8_t *pack_records(struct slice *rest, size_t enough, uint8_t *out,
                      struct packing_summary *summary)
{
    struct payload slots[PACKING_SLOTS] = {{0}};
    struct slice left = *rest;
    uint32_t ticks = 0;
    struct packing_summary seen = {0};
    for (struct record record; rest->size - left.size < enough && record_next(&left, &record);) {
        struct payload now = {(const uint8_t *)record.payload.data, record.payload.size};
        struct payload *then = &slots[record.header.id % PACKING_SLOTS];
        bool is_resized = now.size != then->size;
        out = put_varint(out, (uint32_t)record.header.id << 1 | is_resized);
        if (is_resized)
            out = put_varint(out, (uint32_t)now.size);
        out = put_varint(out, record.header.ticks - ticks);
        out = pack_payload(out, now, *then);
        ticks = record.header.ticks;
        seen.highest_ticks = ticks > seen.highest_ticks ? ticks : seen.highest_ticks;
        seen.has_notes |= record.header.id < FIRST_TRACEPOINT_ID;
        *then = now;
    }
    *rest = left;
    *summary = seen;
    return out;
}

static inline uint64_t take_word(const uint8_t **at, unsigned size)
{
    /* Sizes above 8 come only from damage, and give zero. */
    static const uint64_t masks[16] = {0,          0xff,         0xffff,         0xffffff,
                                       0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                       UINT64_MAX};
    uint64_t word = load64(*at, false) & masks[size];
    *at += size;
    return word;
}

/* Returns where the input goes on, or null if it runs out. May write past the payload's end. */
static inline const uint8_t *unpack_payload(const uint8_t *at, const uint8_t *end, uint8_t *payload,
                                            size_t size, struct payload then)
{
    /* Then whatever follows the earlier payload can only reach bytes past the end of this one. */
    bool is_covered = size <= then.size;
    for (size_t offset = 0; offset < size; offset += PAIR) {
        if (at >= end)
            return NULL;
        unsigned sizes = *at++;
        uint64_t first = take_word(&at, sizes & 15);
        uint64_t second = take_word(&at, sizes >> 4);
        if (is_covered) {
            first ^= load64(then.bytes + offset, false);
            second ^= load64(then.bytes + offset + WORD, false);
        } else {
            first ^= word_at(then, offset);
            second ^= word_at(then, offset + WORD);
        }
        memcpy(payload + offset, &first, WORD);
        memcpy(payload + offset + WORD, &second, WORD);
    }
    return at;
}

bool unpack_records(struct slice packed, uint8_t *records, size_t size)
{
    struct payload slots[PACKING_SLOTS] = {{0}};
    const uint8_t *at = (const uint8_t *)packed.data;
    const uint8_t *end = at + packed.size;
    struct record_header header = {0};
    size_t done = 0;
    while (at < end) {
        uint32_t key = take_varint(&at);
        struct payload *then = &slots[(key >> 1) % PACKING_SLOTS];
        size_t payload_size = key & 1 ? take_varint(&at) : then->size;
        size_t record_size = sizeof header + payload_size;
        if (record_size > size - done || record_size > UINT16_MAX)
            return false;
        header = (struct record_header){(uint16_t)(key >> 1), (uint16_t)record_size,
                                        header.ticks + take_varint(&at)};
        memcpy(records + done, &header, sizeof header);
        uint8_t *payload = records + done + sizeof header;
        at = unpack_payload(at, end, payload, payload_size, *then);
        if (!at)
            return false;
        *then = (struct payload){payload, payload_size};
        done += record_size;
    }
    return at == end && done == size;
}

uint32_t block_checksum(struct slice bytes)
{
    /* Four lanes, so that the multiplications overlap. */
    uint64_t lanes[4] = {1, 2, 3, 4};
    uint64_t sum = bytes.size;
    for (; bytes.size >= sizeof lanes; bytes = slice_skip(bytes, sizeof lanes)) {
        for (size_t i = 0; i < COUNT_OF(lanes); i++)
            lanes[i] = checksum_stir(lanes[i], load64(bytes.data + i * WORD, false));
    }
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        sum = checksum_stir(sum, lanes[i]);
    for (size_t i = 0; i < bytes.size; i++)
        sum = checksum_stir(sum, (uint8_t)bytes.data[i]);
    return (uint32_t)sum;
}
