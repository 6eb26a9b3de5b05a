/* Unaligned integers in either byte order. */
#ifndef TDFT_BASE_BYTES_H
#define TDFT_BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "tdftrace reads traces of either byte order, but runs on little-endian machines only"
#endif

static inline uint16_t load16(const void *bytes, bool big_endian)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian ? __builtin_bswap16(value) : value;
}

static inline uint32_t load32(const void *bytes, bool big_endian)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian ? __builtin_bswap32(value) : value;
}

static inline uint64_t load64(const void *bytes, bool big_endian)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian ? __builtin_bswap64(value) : value;
}

/* `size` is 1, 2, 4 or 8. */
static inline uint64_t load_unsigned(const uint8_t *bytes, size_t size, bool big_endian)
{
    if (size == 8)
        return load64(bytes, big_endian);
    if (size == 4)
        return load32(bytes, big_endian);
    return size == 2 ? load16(bytes, big_endian) : bytes[0];
}

static inline int64_t sign_extend(uint64_t value, size_t size)
{
    size_t unused_bits = 64 - 8 * size;
    return (int64_t)(value << unused_bits) >> unused_bits;
}

#endif
