/* The rows of the heap's ledger, and which of them a stack gets. */
#ifndef TDFT_PROBES_MEM_HEAP_ROWS_H
#define TDFT_PROBES_MEM_HEAP_ROWS_H

#include "layout/heap_climb.h"
#include "probes/mem/brief_lock.h"
#include "probes/mem/word_table.h"

enum {
    ROW_NUMBER_BITS = 20,
    PAGE_LIMIT = (1 << ROW_NUMBER_BITS) / HEAP_ROWS_PER_PAGE
};

/* The lock also covers the stripe's rows and counts in the ledger. */
struct stripe {
    _Alignas(64) struct brief_lock lock;
    struct word_table rows; /* numbers, by their stacks' keys */
    uint32_t next_row;      /* at the start of a page if it needs a new one */
    int64_t unshared_bytes;
};

/* A zeroed one is not open. The first page has each stripe's row for blocks with no stack. */
struct heap_rows {
    struct heap_summary *summary;
    uint32_t page_count;
    struct stripe stripes[HEAP_STRIPE_COUNT];
    struct heap_row *pages[PAGE_LIMIT];
    struct heap_climb *climbs[PAGE_LIMIT]; /* null where there was no room */
};

struct found_stack {
    void *const *frames;
    int depth;
    uint64_t objects;
};

/* False if the recording has no room for them. */
bool open_heap_rows(struct heap_rows *rows);

static inline struct heap_row *row_numbered(const struct heap_rows *rows, uint32_t number)
{
    return &rows->pages[number / HEAP_ROWS_PER_PAGE][number % HEAP_ROWS_PER_PAGE];
}

/* Null if the row has none. */
static inline struct heap_climb *climb_numbered(const struct heap_rows *rows, uint32_t number)
{
    struct heap_climb *page = rows->climbs[number / HEAP_ROWS_PER_PAGE];
    return page ? &page[number % HEAP_ROWS_PER_PAGE] : NULL;
}

/* Both give a row's number, under the stripe's lock. Where room is short, stacks share a row. */
uint32_t row_for_stack(struct heap_rows *rows, unsigned stripe, struct found_stack stack);
uint32_t row_for_kept_blocks(struct heap_rows *rows, unsigned stripe, uint32_t usual_row);

#endif
