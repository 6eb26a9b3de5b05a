/* Ranges of code addresses, each with a number, for finding the one that holds an address. */
#ifndef TDFT_SYMBOLS_RANGES_H
#define TDFT_SYMBOLS_RANGES_H

#include "base/memory.h"

struct code_range {
    uint64_t start;
    uint64_t end;
    uint64_t value;
    unsigned rank; /* of those that start together, the highest is found */
};

typedef VECTOR(struct code_range) code_ranges;

void ranges_add(code_ranges *ranges, struct code_range range);
void ranges_sort(code_ranges *ranges);
/* Null if there is none. */
const struct code_range *ranges_find(const code_ranges *ranges, uint64_t address);

#endif
