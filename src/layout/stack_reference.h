/* A %K of one word that is no address, but stands for a stored stack. */
#ifndef TDFT_LAYOUT_STACK_REFERENCE_H
#define TDFT_LAYOUT_STACK_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    STACK_REFERENCE_TAG = 0x8000,
    STORED_FRAME_LIMIT = 1024
};

/* `skipped` counts the innermost frames that the event already has, as its other arguments. */
static inline uint64_t stack_reference(uint32_t number, uint16_t skipped)
{
    return (uint64_t)STACK_REFERENCE_TAG << 48 | (uint64_t)skipped << 32 | number;
}

static inline bool is_stack_reference(uint64_t word)
{
    return word >> 48 == STACK_REFERENCE_TAG;
}

static inline uint32_t reference_number(uint64_t word)
{
    return (uint32_t)word;
}

static inline uint16_t reference_skipped(uint64_t word)
{
    return (uint16_t)(word >> 32);
}

#endif
