/* The ranges of addresses that one process was seen to map. */
#ifndef TDFT_REPORTS_MEMORY_MAPPED_RANGES_H
#define TDFT_REPORTS_MEMORY_MAPPED_RANGES_H

#include "base/memory.h"

/* Whoever mapped some ranges. The functions below keep its count. */
struct range_owner {
    uint64_t committed;
};

struct address_range {
    uint64_t start;
    uint64_t end;
    uint64_t serial; /* higher for what was mapped later */
    bool is_committed;
    struct range_owner *owner;
};

/* In order, and without overlaps. A zeroed one is empty; free(ranges.items) releases it. */
typedef VECTOR(struct address_range) mapped_ranges;

/* What a change found in its range beforehand. */
struct found_bytes {
    uint64_t mapped;
    uint64_t committed;
};

/* It replaces whatever it overlaps. */
struct found_bytes ranges_map(mapped_ranges *ranges, struct address_range range);

/* It spares what has a higher serial than `range`. */
struct found_bytes ranges_unmap(mapped_ranges *ranges, struct address_range range);

/* Gives `is_committed` to what is mapped. */
struct found_bytes ranges_commit(mapped_ranges *ranges, struct address_range range);

/* Of the first range that ends above the address; null if there is none. */
struct range_owner *ranges_owner_from(const mapped_ranges *ranges, uint64_t address);

#endif
