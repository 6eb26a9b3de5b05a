/* Numbers written eight digits at a time. Each function may scribble 7 bytes past its result. */
#ifndef TDFT_BASE_DIGITS_H
#define TDFT_BASE_DIGITS_H

#include <stdint.h>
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

static inline char *write_leading_digits(char *at, uint32_t value)
{
    uint64_t digits = split_decimal(value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    uint64_t word = (digits + ASCII_ZEROS) >> 8 * zeros;
    memcpy(at, &word, sizeof word);
    return at + sizeof word - zeros;
}

static inline __attribute__((always_inline)) char *write_decimal(char *at, uint64_t value)
{
    if (value < 10) {
        *at = (char)('0' + value);
        return at + 1;
    }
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

static inline char *write_signed(char *at, int64_t value)
{
    *at = '-';
    return write_decimal(at + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* The last `count` of the value's eight digits. */
static inline char *write_hex_digits(char *at, uint32_t value, size_t count)
{
    uint64_t nibbles = value;
    nibbles = (nibbles | nibbles << 16) & 0x0000ffff0000ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
    nibbles = (nibbles | nibbles << 4) & 0x0f0f0f0f0f0f0f0f;
    uint64_t letters = ((nibbles + 0x0606060606060606) >> 4) & 0x0101010101010101;
    uint64_t digits = nibbles + ASCII_ZEROS + letters * ('a' - '9' - 1);
    uint64_t word = __builtin_bswap64(digits) >> (8 * (8 - count));
    memcpy(at, &word, sizeof word);
    return at + count;
}

static inline char *write_hex(char *at, uint64_t value)
{
    size_t digits = (size_t)(67 - __builtin_clzll(value | 1)) / 4;
    if (digits > 8) {
        at = write_hex_digits(at, (uint32_t)(value >> 32), digits - 8);
        digits = 8;
    }
    return write_hex_digits(at, (uint32_t)value, digits);
}

#endif
