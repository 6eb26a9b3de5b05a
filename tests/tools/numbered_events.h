/* Events whose every byte follows from their number, so that a torn one cannot pass. */
#ifndef TDFT_TESTS_TOOLS_NUMBERED_EVENTS_H
#define TDFT_TESTS_TOOLS_NUMBERED_EVENTS_H

#include <stdint.h>
#include <string.h>

#define NUMBERED_MODULE "numbered"

enum {
    PAYLOAD_LIMIT = 512
};

static inline uint32_t id_of_number(uint64_t number)
{
    return (uint32_t)(number % 251);
}

/* The high word changes about every thousand events. */
static inline uint64_t ticks_of_number(uint64_t number)
{
    return (UINT64_C(1) << 44) + number * 4000037;
}

/* Runs of one size, where an overwritten entry is hardest to tell, and now and then a long one. */
static inline size_t payload_of_number(uint64_t number, uint8_t payload[PAYLOAD_LIMIT])
{
    size_t size = number / 1024 % 2 ? 24 : sizeof number + number % 37 + (number % 61 ? 0 : 400);
    memcpy(payload, &number, sizeof number);
    for (size_t i = sizeof number; i < size; i++)
        payload[i] = (uint8_t)((number * 2654435761U >> 8) + i);
    return size;
}

#endif
