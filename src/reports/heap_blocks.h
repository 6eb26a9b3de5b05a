/* The blocks that are live, by address, and what each call site holds. */
#ifndef TDFT_REPORTS_HEAP_BLOCKS_H
#define TDFT_REPORTS_HEAP_BLOCKS_H

#include "model/model.h"
#include "model/names.h"
#include "reports/section.h"

struct site {
    uint64_t blocks;
    uint64_t bytes;
    uint64_t allocations;
};

struct heap_block {
    struct name *site; /* null: no block */
    uint64_t bytes;
};

/* A zeroed one is empty. */
struct heap_blocks {
    struct live_block *live; /* a hash table */
    struct live_block *unused;
    struct arena arena;
    struct name_table sites;
    uint64_t blocks;
    uint64_t bytes;
    uint64_t peak_bytes;
    int64_t peak_time_ns;
    struct series growth;
};

struct name *heap_site(struct heap_blocks *heap, struct slice name);
void heap_insert(struct heap_blocks *heap, const struct event *event, uint64_t address,
                 struct heap_block block);
struct heap_block heap_remove(struct heap_blocks *heap, const struct event *event,
                              uint64_t address);
void heap_blocks_free(struct heap_blocks *heap);

#endif
