#include "symbols/ranges.h"

void ranges_add(code_ranges *ranges, struct code_range range)
{
    /* Linkers move what they discard to address 0, where it would seem to cover real code. */
    if (range.start > 1 && range.end > range.start)
        VECTOR_APPEND(*ranges, range);
}

static int by_start_then_rank(const void *left, const void *right)
{
    const struct code_range *a = left;
    const struct code_range *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(b->value, a->value);
}

void ranges_sort(code_ranges *ranges)
{
    VECTOR_SORT(*ranges, by_start_then_rank);
}

const struct code_range *ranges_find(const code_ranges *ranges, uint64_t address)
{
    /* Ranges hardly ever nest, but assembly code has entry points within a function. */
    const size_t furthest_look_back = 8;
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t back = 1; back <= low && back <= furthest_look_back; back++) {
        if (address < ranges->items[low - back].end)
            return &ranges->items[low - back];
    }
    return NULL;
}
