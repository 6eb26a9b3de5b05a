/*
 * What the mem probe counts: one summary, and pages of rows. The reader counts events by the same
 * functions. Times are steady ones.
 */
#ifndef TDFT_LAYOUT_HEAP_LEDGER_H
#define TDFT_LAYOUT_HEAP_LEDGER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Threads take the stripes in turn, and each stripe has its own rows. */
    HEAP_STRIPE_COUNT = 16,
    HEAP_ROWS_PER_PAGE = 32,
    /* How many bytes a stripe may gain or lose before the others learn of it. */
    HEAP_UNSHARED_LIMIT = 16 << 10,
    /* The frames that a new stack keeps, once room is short. */
    HEAP_SHORTENED_DEPTH = 8,
    /* A row takes a step when it passes its last one by this part. */
    HEAP_STEP_PART = 16
};

/* The blocks of one stack. Several rows may have the same stack, and are then added up. */
struct heap_row {
    uint32_t stack;  /* 0: all those for which there was no room */
    uint8_t is_kept; /* the C or C++ library keeps these for itself */
    uint8_t unused;
    uint16_t steps;
    uint64_t blocks;
    uint64_t bytes;
    /* Unless this is the latest peak, the row has not changed since that. */
    uint64_t peak_number;
    uint64_t blocks_at_peak;
    uint64_t bytes_at_peak;
    uint64_t bytes_at_step;
    int64_t first_step_ns;
    int64_t last_step_ns;
};

/* One cache line. */
struct heap_counts {
    uint64_t allocations;
    uint64_t allocated_bytes;
    uint64_t frees;
    uint64_t unknown_frees;
    uint64_t unused[4];
};

enum heap_shortage {
    HEAP_SHORTENED = 1,
    HEAP_CALLER_ONLY = 2,
    HEAP_NO_STACK = 4
};

struct heap_summary {
    uint64_t peak_number; /* how often a new peak was reached */
    int64_t peak_ns;
    uint64_t missed;    /* allocations and frees that could not be counted */
    uint32_t shortages; /* of enum heap_shortage: what has become of some new stacks */
    uint32_t unused[9];
    struct heap_counts stripes[HEAP_STRIPE_COUNT];
};

_Static_assert(sizeof(struct heap_row) == 72, "the format fixes it");
_Static_assert(sizeof(struct heap_summary) == 64 + 64 * HEAP_STRIPE_COUNT, "the format fixes it");

/* Before each change, so that a new peak need not visit every row. */
static inline void heap_row_catch_up(struct heap_row *row, uint64_t peak_number)
{
    if (row->peak_number == peak_number)
        return;
    row->blocks_at_peak = row->blocks;
    row->bytes_at_peak = row->bytes;
    /* A kill may come between any two stores. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    row->peak_number = peak_number;
}

static inline void heap_row_add(struct heap_row *row, uint64_t peak_number, uint64_t bytes)
{
    heap_row_catch_up(row, peak_number);
    row->blocks++;
    row->bytes += bytes;
}

static inline void heap_row_subtract(struct heap_row *row, uint64_t peak_number, uint64_t bytes)
{
    heap_row_catch_up(row, peak_number);
    row->blocks--;
    row->bytes -= bytes;
}

/*
 * Steps grow with the row, so that a level that only wavers takes none, and the clock is seldom
 * read.
 */
static inline bool heap_row_is_past_step(const struct heap_row *row)
{
    return row->bytes > row->bytes_at_step + row->bytes_at_step / HEAP_STEP_PART;
}

static inline void heap_row_take_step(struct heap_row *row, int64_t now_ns)
{
    if (row->steps++ == 0)
        row->first_step_ns = now_ns;
    row->last_step_ns = now_ns;
    row->bytes_at_step = row->bytes;
}

#endif
