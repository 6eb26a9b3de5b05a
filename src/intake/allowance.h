/* The limits on what one command expands. docs/inputs.md states them. */
#ifndef TDFT_INTAKE_ALLOWANCE_H
#define TDFT_INTAKE_ALLOWANCE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LAYER_LIMIT = 16,
    MEMBER_LIMIT = 1000000,
};

/* A zeroed one is unused. */
struct allowance {
    uint64_t sent;     /* bytes read so far from files and pipes */
    uint64_t expanded; /* bytes out of archives and decompressors, whether kept or not */
    uint64_t kept;     /* of those, the bytes of files that are to be read */
    uint64_t sampled;  /* and those that it took to see that a file is not */
};

#define EXPANSION_REFUSAL "it expands to over 2,000 times its size; unpack it first"
#define KEEPING_REFUSAL "it expands to over 256 MiB and 200 times its size; unpack it first"

/* Generous, since a core can be nearly all zeros, and a compressed tar has no way round it. */
static inline bool may_expand(const struct allowance *allowance)
{
    uint64_t earned = 2000 * allowance->sent;
    return allowance->expanded <= ((uint64_t)16 << 30) + earned &&
           allowance->sampled <= ((uint64_t)512 << 20) + earned;
}

static inline bool may_keep(const struct allowance *allowance)
{
    return allowance->kept <= ((uint64_t)256 << 20) + 200 * allowance->sent;
}

#endif
