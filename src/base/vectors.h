/* Vectors of 16 bytes, which every processor that we run on has. */
#ifndef TDFT_BASE_VECTORS_H
#define TDFT_BASE_VECTORS_H

#include <stdint.h>
#include <string.h>

typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef int8_t signed16 __attribute__((vector_size(16)));
typedef uint64_t words2 __attribute__((vector_size(16)));

static inline bytes16 load_bytes16(const void *bytes)
{
    bytes16 vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

static inline bytes16 interleave_first_halves(bytes16 a, bytes16 b)
{
#ifdef __clang__
    return __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
#else
    return __builtin_shuffle(a, b,
                             (bytes16){0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23});
#endif
}

#endif
