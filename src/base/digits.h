/* Numbers written many digits at a time. Each function may scribble 15 bytes past its result. */
#ifndef TDFT_BASE_DIGITS_H
#define TDFT_BASE_DIGITS_H

#include "base/inlining.h"
#include "base/vectors.h"

#include <string.h>

#define ASCII_ZEROS UINT64_C(0x3030303030303030)

enum {
    EIGHT_DIGIT_LIMIT = 100000000
};

/* One digit to a byte, the first in the lowest. Each step splits every lane in two. */
static inline uint64_t split_decimal(uint32_t value)
{
    uint64_t fours = (value / 10000) | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - tens * 10) << 8;
}

/* With leading zeros. */
static inline char *write_eight_digits(char *at, uint32_t value)
{
    uint64_t word = split_decimal(value) + ASCII_ZEROS;
    memcpy(at, &word, sizeof word);
    return at + sizeof word;
}

/* Not taken from the digits, so that what follows need not wait for them. */
static inline unsigned count_digits(uint32_t value)
{
    static const uint32_t powers[] = {0,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    unsigned fewest = (32 - (unsigned)__builtin_clz(value | 1)) * 1233 >> 12; /* log10(2) * 4096 */
    return fewest + (value >= powers[fewest]);
}

ALWAYS_INLINE char *write_leading_digits(char *at, uint32_t value)
{
    unsigned count = count_digits(value);
    uint64_t word = (split_decimal(value) + ASCII_ZEROS) >> (64 - 8 * count);
    memcpy(at, &word, sizeof word);
    return at + count;
}

ALWAYS_INLINE char *write_decimal(char *at, uint64_t value)
{
    if (value < EIGHT_DIGIT_LIMIT)
        return write_leading_digits(at, (uint32_t)value);
    uint64_t upper = value / EIGHT_DIGIT_LIMIT;
    if (upper < EIGHT_DIGIT_LIMIT) {
        at = write_leading_digits(at, (uint32_t)upper);
    } else {
        at = write_leading_digits(at, (uint32_t)(upper / EIGHT_DIGIT_LIMIT));
        at = write_eight_digits(at, (uint32_t)(upper % EIGHT_DIGIT_LIMIT));
    }
    return write_eight_digits(at, (uint32_t)(value % EIGHT_DIGIT_LIMIT));
}

ALWAYS_INLINE char *write_signed(char *at, int64_t value)
{
    *at = '-';
    return write_decimal(at + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

ALWAYS_INLINE char *write_hex(char *at, uint64_t value)
{
    unsigned unused_bits = (unsigned)__builtin_clzll(value | 1) & ~3U;
    bytes16 bytes = (bytes16)(words2){__builtin_bswap64(value << unused_bits)};
    bytes16 nibbles = interleave_first_halves((bytes16)((words2)bytes >> 4), bytes) & 15;
    bytes16 digits = nibbles + '0' + ((bytes16)((signed16)nibbles > 9) & ('a' - '9' - 1));
    memcpy(at, &digits, sizeof digits);
    return at + sizeof digits - unused_bits / 4;
}

#endif
