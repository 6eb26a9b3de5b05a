/* Events that can be checked one by one: all of a tick follows from its number. */
#ifndef TDFT_TESTS_PROGRAMS_TICKS_H
#define TDFT_TESTS_PROGRAMS_TICKS_H

#include <stdint.h>

#define TICK_PAD "abcdefghijklmnopqrstuvwxyz0123456789"

static inline uint64_t tick_check(uint64_t number)
{
    return number * 0x9e3779b97f4a7c15;
}

static inline int tick_pad_size(uint64_t number)
{
    return (int)(number % sizeof TICK_PAD);
}

#endif
