/* cmocka, and a seeded source of test data. */
#ifndef TDFT_TESTS_UNIT_UNIT_H
#define TDFT_TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline uint64_t random_bits(void)
{
    static uint64_t state = 0x2545f4914f6cdd1d;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static inline unsigned random_below(size_t limit)
{
    return (unsigned)((random_bits() >> 8) % limit);
}

/* Of any magnitude, small ones as often as large. */
static inline uint64_t random_number(void)
{
    uint64_t bits = random_bits() >> random_below(64);
    return random_below(4) ? bits : 0 - bits;
}

#endif
