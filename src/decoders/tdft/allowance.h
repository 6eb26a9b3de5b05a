/*
 * How much memory the inputs may expand to. Blocks can be a thousand times smaller than their
 * records, so a small file could otherwise ask for gigabytes.
 */
#ifndef TDFT_DECODERS_TDFT_ALLOWANCE_H
#define TDFT_DECODERS_TDFT_ALLOWANCE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    BASE_ALLOWANCE = 64 << 20,
    ALLOWANCE_PER_BYTE = 256,
    /* About what the model and the analyses keep. */
    COST_OF_THREAD = 2048,
    COST_OF_MODULE = 4096,
    COST_OF_TRACEPOINT = 64,
    COST_OF_METADATA_BYTE = 2,
};

#define ALLOWANCE_IS_SPENT                                                                         \
    "the trace expands to more than 64 MiB and 256 times its size; the rest is not read"

/* A zeroed one has the base. */
struct allowance {
    uint64_t input_size;
    uint64_t spent;
};

static inline bool allowance_is_spent(const struct allowance *allowance)
{
    return allowance->spent > BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * allowance->input_size;
}

#endif
