#include "decoders/tdft/first_codec.h"

#include "layout/changes.h"

enum {
    SLOTS = 64
};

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

/* Returns where the input goes on, or null if it runs out. May write past the payload's end. */
static inline const uint8_t *unpack_payload(const uint8_t *at, const uint8_t *end, uint8_t *payload,
                                            size_t size, struct payload then)
{
    /* Then whatever follows the earlier payload can only reach bytes past the end of this one. */
    bool is_covered = size <= then.size;
    for (size_t offset = 0; offset < size; offset += WORD_PAIR) {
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

bool unpack_first_codec(struct slice packed, uint8_t *records, size_t size)
{
    struct payload slots[SLOTS] = {{0}};
    const uint8_t *at = (const uint8_t *)packed.data;
    const uint8_t *end = at + packed.size;
    struct record_header header = {0};
    size_t done = 0;
    while (at < end) {
        uint32_t key = take_varint(&at);
        struct payload *then = &slots[(key >> 1) % SLOTS];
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
