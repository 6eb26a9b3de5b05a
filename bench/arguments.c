/*
 * The figures here sum up the first 8,000 events of each of 40 traces from OpenJ9 and OMR. Each
 * table has the middles of 16 equal shares of a distribution.
 */
#include "arguments.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SHARES = 16,
    TEXTS = 512,
    LONGEST_TEXT = 160,
    /* How often, in percent, an argument is what it was in the tracepoint's last event. */
    POINTER_REPEATS = 54,
    INTEGER_REPEATS = 66,
    TEXT_REPEATS = 43,
    LONG_TEXTS = 2 /* percent */
};

static const uint8_t pointer_step_bits[SHARES] = {5,  6,  7,  8,  10, 10, 11, 11,
                                                  12, 12, 13, 14, 15, 19, 25, 28};
static const uint8_t size_bits[SHARES] = {0, 0, 0, 3, 6, 6, 8, 9, 9, 10, 10, 10, 12, 13, 15, 21};
static const uint8_t integer_bits[SHARES] = {0, 0, 0, 0, 1, 1, 1, 3, 4, 5, 6, 7, 9, 12, 24, 31};
static const uint8_t text_sizes[SHARES] = {3,  5,  6,  6,  7,  9,  10, 15,
                                           19, 22, 24, 28, 32, 37, 42, 53};

struct arguments bench_arguments[ARGUMENT_SETS];

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static bool happens(uint32_t percent)
{
    return random_below(100) < percent;
}

static uint32_t random_number(const uint8_t *bits)
{
    uint32_t top = (uint32_t)(UINT64_C(1) << bits[random_below(SHARES)] >> 1);
    return top + random_below(top);
}

static const char *make_text(size_t size)
{
    static char pool[2 * TEXTS * (LONGEST_TEXT + 1)];
    static size_t used;
    char *text = pool + used;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)('a' + random_below(26));
    used += size + 1;
    return text;
}

static size_t random_text_size(void)
{
    /* The long tail, which the table hides. */
    if (happens(LONG_TEXTS))
        return 64 + random_below(LONGEST_TEXT - 64);
    return text_sizes[random_below(SHARES)];
}

__attribute__((constructor)) static void draw_arguments(void)
{
    const char *words[TEXTS];
    const char *texts[TEXTS];
    for (size_t i = 0; i < TEXTS; i++) {
        words[i] = make_text(16);
        texts[i] = make_text(random_text_size());
    }
    struct arguments next = {(const void *)0x7f0000000000, 0, words[0], texts[0], texts[1], 0, 0};
    for (size_t i = 0; i < ARGUMENT_SETS; i++) {
        if (!happens(POINTER_REPEATS)) {
            ptrdiff_t step = random_number(pointer_step_bits) & ~7U;
            next.pointer = (const char *)next.pointer + (happens(50) ? step : -step);
        }
        if (!happens(INTEGER_REPEATS))
            next.size = random_number(size_bits);
        if (!happens(INTEGER_REPEATS))
            next.number = (int)random_number(integer_bits);
        if (!happens(INTEGER_REPEATS))
            next.flags = random_number(integer_bits);
        if (!happens(TEXT_REPEATS))
            next.word = words[random_below(TEXTS)];
        if (!happens(TEXT_REPEATS))
            next.name = texts[random_below(TEXTS)];
        if (!happens(TEXT_REPEATS))
            next.detail = texts[random_below(TEXTS)];
        bench_arguments[i] = next;
    }
}
