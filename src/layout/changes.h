/*
 * A payload as its changes from an earlier one. Each window of 8 words is XORed with the earlier
 * payload's. It becomes four bits for each word, which count its significant bytes, and those
 * bytes.
 *
 * Each direction has a plain function, and one that takes a window at once and gives the same
 * bytes.
 */
#ifndef TDFT_LAYOUT_CHANGES_H
#define TDFT_LAYOUT_CHANGES_H

#include "base/bytes.h"
#include "base/processor.h"

enum {
    WORD = sizeof(uint64_t),
    WORD_PAIR = 2 * WORD,
    WINDOW = 8 * WORD
};

/* It has a record's header before it. */
struct payload {
    const uint8_t *bytes;
    size_t size;
};

/* May write a window past the end that it returns. */
typedef uint8_t *put_changes_fn(uint8_t *out, struct payload now, struct payload then);

/*
 * Returns where the input goes on, or null if it is garbled. May read two windows past `end`, and
 * go a window past the end of either payload.
 */
typedef const uint8_t *take_changes_fn(const uint8_t *at, const uint8_t *end, uint8_t *payload,
                                       size_t size, struct payload then);

/* Zero beyond the end. A last part word is loaded backwards, into the header if need be. */
static inline uint64_t word_at(struct payload payload, size_t offset)
{
    if (offset + WORD <= payload.size)
        return load64(payload.bytes + offset, false);
    if (offset >= payload.size)
        return 0;
    return load64(payload.bytes + payload.size - WORD, false) >> 8 * (offset + WORD - payload.size);
}

static inline size_t window_size(size_t payload_size, size_t offset)
{
    return payload_size - offset < WINDOW ? payload_size - offset : WINDOW;
}

static inline size_t pairs_in(size_t size)
{
    return (size + WORD_PAIR - 1) / WORD_PAIR;
}

static inline unsigned put_word(uint8_t **out, uint64_t word)
{
    unsigned size = (unsigned)(71 - __builtin_clzll(word | 1)) / 8 - (word == 0);
    memcpy(*out, &word, WORD);
    *out += size;
    return size;
}

static inline uint64_t take_word(const uint8_t **at, unsigned size)
{
    /* Sizes above 8 come only from damage. */
    static const uint64_t masks[16] = {0,          0xff,         0xffff,         0xffffff,
                                       0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                       UINT64_MAX};
    uint64_t word = load64(*at, false) & masks[size];
    *at += size;
    return word;
}

static inline uint8_t *put_changes(uint8_t *out, struct payload now, struct payload then)
{
    then.size = then.size < now.size ? then.size : now.size;
    uint8_t *sizes = out;
    for (size_t offset = 0; offset < now.size; offset += WORD_PAIR) {
        if (offset % WINDOW == 0) {
            sizes = out;
            out += pairs_in(window_size(now.size, offset));
        }
        uint64_t first;
        uint64_t second;
        if (offset + WORD_PAIR <= then.size) {
            first = load64(now.bytes + offset, false) ^ load64(then.bytes + offset, false);
            second = load64(now.bytes + offset + WORD, false) ^
                     load64(then.bytes + offset + WORD, false);
        } else {
            first = word_at(now, offset) ^ word_at(then, offset);
            second = word_at(now, offset + WORD) ^ word_at(then, offset + WORD);
        }
        unsigned first_size = put_word(&out, first);
        *sizes++ = (uint8_t)(first_size | put_word(&out, second) << 4);
    }
    return out;
}

static inline const uint8_t *take_changes(const uint8_t *at, const uint8_t *end, uint8_t *payload,
                                          size_t size, struct payload then)
{
    /* Then whatever follows the earlier payload can only reach bytes past the end of this one. */
    bool is_covered = size <= then.size;
    const uint8_t *sizes = at;
    for (size_t offset = 0; offset < size; offset += WORD_PAIR) {
        if (offset % WINDOW == 0) {
            if (at >= end)
                return NULL;
            sizes = at;
            at += pairs_in(window_size(size, offset));
        }
        unsigned first_size = *sizes & 15;
        unsigned second_size = *sizes++ >> 4;
        if (first_size > WORD || second_size > WORD)
            return NULL;
        uint64_t first = take_word(&at, first_size);
        uint64_t second = take_word(&at, second_size);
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

#ifdef USES_WIDE_VECTORS

#include <immintrin.h>

#define LOW_NIBBLES UINT64_C(0x0f0f0f0f0f0f0f0f)
#define EACH_BYTE UINT64_C(0x0101010101010101)

/* A bit for each byte of the window at `offset` that lies within `size`. */
USES_WIDE_VECTORS static inline __mmask64 bytes_within(size_t size, size_t offset)
{
    size_t left = size > offset ? window_size(size, offset) : 0;
    return _bzhi_u64(UINT64_MAX, (unsigned)left);
}

USES_WIDE_VECTORS static inline uint8_t *put_window(uint8_t *out, struct payload now,
                                                    struct payload then, size_t offset)
{
    __mmask64 own = bytes_within(now.size, offset);
    __mmask64 shared = own & bytes_within(then.size, offset);
    __m512i changes = _mm512_xor_si512(_mm512_maskz_loadu_epi8(own, now.bytes + offset),
                                       _mm512_maskz_loadu_epi8(shared, then.bytes + offset));
    __m512i zero_bits = _mm512_lzcnt_epi64(changes);
    __m512i significant = _mm512_srlv_epi64(_mm512_set1_epi8(-1), zero_bits);
    __mmask64 kept = _mm512_test_epi8_mask(significant, significant);
    __m128i zero_bytes = _mm512_cvtepi64_epi8(_mm512_srli_epi64(zero_bits, 3));
    uint64_t sizes = WORD * EACH_BYTE - (uint64_t)_mm_cvtsi128_si64(zero_bytes);
    uint32_t nibbles = (uint32_t)_pext_u64(sizes, LOW_NIBBLES);
    memcpy(out, &nibbles, sizeof nibbles);
    out += pairs_in(window_size(now.size, offset));
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, changes));
    return out + _mm_popcnt_u64(kept);
}

USES_WIDE_VECTORS static inline uint8_t *put_changes_wide(uint8_t *out, struct payload now,
                                                          struct payload then)
{
    /* An empty window gives nothing, so the first needs no test. */
    out = put_window(out, now, then, 0);
    for (size_t offset = WINDOW; offset < now.size; offset += WINDOW)
        out = put_window(out, now, then, offset);
    return out;
}

USES_WIDE_VECTORS static inline const uint8_t *
take_window(const uint8_t *at, uint8_t *payload, size_t size, struct payload then, size_t offset)
{
    size_t pairs = pairs_in(window_size(size, offset));
    uint64_t sizes = _pdep_u64(_bzhi_u32(load32(at, false), (unsigned)pairs * 8), LOW_NIBBLES);
    if ((sizes + (15 - WORD) * EACH_BYTE) & ~LOW_NIBBLES)
        return NULL;
    at += pairs;
    __m512i bits = _mm512_cvtepu8_epi64(_mm_cvtsi64_si128((int64_t)(sizes * 8)));
    __m512i absent = _mm512_sllv_epi64(_mm512_set1_epi8(-1), bits);
    __m512i changes =
        _mm512_maskz_expand_epi8(_mm512_testn_epi8_mask(absent, absent), _mm512_loadu_si512(at));
    /* A whole load can take its bytes straight from the last record's store. A masked one waits. */
    __m512i earlier = _mm512_loadu_si512(then.bytes + offset);
    earlier = _mm512_maskz_mov_epi8(bytes_within(then.size, offset), earlier);
    _mm512_storeu_si512(payload + offset, _mm512_xor_si512(changes, earlier));
    return at + (sizes * EACH_BYTE >> 56);
}

USES_WIDE_VECTORS static inline const uint8_t *take_changes_wide(const uint8_t *at,
                                                                 const uint8_t *end,
                                                                 uint8_t *payload, size_t size,
                                                                 struct payload then)
{
    at = take_window(at, payload, size, then, 0);
    for (size_t offset = WINDOW; at && offset < size; offset += WINDOW)
        at = at < end ? take_window(at, payload, size, then, offset) : NULL;
    return at;
}

#endif

#endif
