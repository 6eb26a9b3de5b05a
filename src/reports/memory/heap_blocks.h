/* The blocks that are live, by process and address, and what each call site holds. */
#ifndef TDFT_REPORTS_MEMORY_HEAP_BLOCKS_H
#define TDFT_REPORTS_MEMORY_HEAP_BLOCKS_H

#include "layout/heap_climb.h"
#include "model/model.h"
#include "model/names.h"
#include "reports/common/section.h"

enum {
    HEAP_HOLDER_IMPORTANCE = NOTABLE + 10,
    HEAP_GROWTH_IMPORTANCE = NOTABLE + 20
};

struct site {
    uint64_t blocks;
    uint64_t bytes;
    const char *library; /* the C or C++ library or the loader, if the site is in one */
    bool is_kept;        /* that library keeps these blocks for itself */
};

/* The blocks that the probe saw come from one stack. Its times are on the steady clock. */
struct stack_tally {
    struct heap_row row;
    const struct process *process;
    const struct code_place *caller; /* null for the blocks that had no room for a stack */
    struct stack_tally *kept;        /* those of them that a library keeps; may be null */
    struct heap_climb climb;
};

struct heap_block {
    struct name *site; /* null: no block */
    uint64_t bytes;
    struct stack_tally *tally; /* null unless it is from the probe */
};

/* A zeroed one is empty. */
struct heap_blocks {
    VECTOR(struct heap_place *) places; /* a hash table for each process */
    struct heap_place *unused;
    struct arena arena;
    struct name_table sites;
    VECTOR(struct stack_tally *) tallies;
    uint64_t blocks;
    uint64_t bytes;
    uint64_t peak_bytes;
    uint64_t peak_number;
    int64_t peak_time_ns;
    uint64_t allocations;
    uint64_t allocated_bytes;
    uint64_t replaced_bytes; /* live until an exec */
    uint64_t frees;
    uint64_t unknown_frees;
    uint64_t inherited_frees; /* the unknown ones in children of fork */
    struct series growth;
};

struct name *heap_site(struct heap_blocks *heap, struct slice name);

/* The same site, for the blocks that its library keeps for itself. */
struct name *heap_kept_site(struct heap_blocks *heap, const struct name *site);

/* Gives the heap's own copy. */
struct stack_tally *heap_add_tally(struct heap_blocks *heap, struct stack_tally tally);

/* Two threads' events at one address may come in the wrong order, if they are close in time. */
void heap_allocate(struct heap_blocks *heap, const struct event *event, uint64_t address,
                   struct heap_block block);
struct heap_block heap_free(struct heap_blocks *heap, const struct event *event, uint64_t address);

/* Takes back a heap_free, and what it counted, for a realloc that failed. */
void heap_restore(struct heap_blocks *heap, const struct event *event, uint64_t address,
                  struct heap_block block);

/* Does nothing unless the block is live, and its site is in a library. */
void heap_mark_kept(struct heap_blocks *heap, const struct event *event, uint64_t address);

/* Drops all of its blocks, without counting frees. */
void heap_end_process(struct heap_blocks *heap, const struct process *process, int64_t steady_ns);

void heap_blocks_free(struct heap_blocks *heap);

#endif
