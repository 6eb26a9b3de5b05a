#include "probes/mem/heap_rows.h"

#include "base/slice.h"
#include "probes/stacks/stored_stacks.h"
#include "runtime/api/for_probes.h"
#include "unwind/unwind.h"

/* What a new stack keeps as the room runs out. The last tenth is left to waits and crashes. */
static const struct allowance {
    int until_percent;
    int depth;
    enum heap_shortage shortage;
} allowances[] = {
    {70, FRAME_LIMIT, 0}, {85, HEAP_SHORTENED_DEPTH, HEAP_SHORTENED}, {90, 1, HEAP_CALLER_ONLY}};

static struct heap_row *open_page(void)
{
    return tdft_private_open_ledger(LEDGER_HEAP_ROWS, HEAP_ROWS_PER_PAGE * sizeof(struct heap_row));
}

static struct heap_climb *open_climbs(void)
{
    return tdft_private_open_ledger(LEDGER_HEAP_CLIMBS,
                                    HEAP_ROWS_PER_PAGE * sizeof(struct heap_climb));
}

bool open_heap_rows(struct heap_rows *rows)
{
    rows->pages[0] = open_page();
    rows->page_count = 1;
    if (!rows->pages[0])
        return false;
    rows->climbs[0] = open_climbs();
    /* Pairs with the acquire in open_books. */
    STORE_RELEASE(rows->summary, (struct heap_summary *)tdft_private_open_ledger(
                                     LEDGER_HEAP_SUMMARY, sizeof *rows->summary));
    return rows->summary != NULL;
}

static bool add_page(struct heap_rows *rows, struct stripe *stripe)
{
    struct heap_row *page = LOAD_RELAXED(rows->page_count) < PAGE_LIMIT ? open_page() : NULL;
    uint32_t number = page ? FETCH_ADD(rows->page_count, 1) : PAGE_LIMIT;
    if (number >= PAGE_LIMIT)
        return false;
    rows->pages[number] = page;
    rows->climbs[number] = open_climbs();
    stripe->next_row = number * HEAP_ROWS_PER_PAGE;
    return true;
}

/* 0 if there is no room. */
static uint32_t add_row(struct heap_rows *rows, struct stripe *stripe, uint64_t key,
                        struct heap_row row)
{
    struct word_entry *entry = row.stack ? word_table_add(&stripe->rows, key) : NULL;
    if (!entry)
        return 0;
    if (stripe->next_row % HEAP_ROWS_PER_PAGE == 0 && !add_page(rows, stripe)) {
        word_table_remove(&stripe->rows, entry);
        return 0;
    }
    *row_numbered(rows, stripe->next_row) = row;
    entry->value = stripe->next_row;
    return stripe->next_row++;
}

static uint32_t find_row(const struct stripe *stripe, uint64_t key)
{
    const struct word_entry *entry = word_table_find(&stripe->rows, key);
    return entry ? (uint32_t)entry->value : 0;
}

static void note_shortage(struct heap_summary *summary, enum heap_shortage shortage)
{
    if (!(LOAD_RELAXED(summary->shortages) & shortage))
        FETCH_OR(summary->shortages, shortage);
}

uint32_t row_for_stack(struct heap_rows *rows, unsigned stripe, struct found_stack stack)
{
    struct stripe *own = &rows->stripes[stripe];
    for (size_t i = 0; i < COUNT_OF(allowances); i++) {
        int depth = stack.depth < allowances[i].depth ? stack.depth : allowances[i].depth;
        uint64_t key = stack_key(stack.frames, depth, stack.objects);
        uint32_t row = find_row(own, key);
        if (!row && tdft_private_room_used() < allowances[i].until_percent)
            row = add_row(rows, own, key,
                          (struct heap_row){.stack = store_stack_once(key, stack.frames, depth)});
        if (row && depth < stack.depth)
            note_shortage(rows->summary, allowances[i].shortage);
        if (row)
            return row;
    }
    note_shortage(rows->summary, HEAP_NO_STACK);
    return stripe;
}

uint32_t row_for_kept_blocks(struct heap_rows *rows, unsigned stripe, uint32_t usual_row)
{
    const struct heap_row *usual = row_numbered(rows, usual_row);
    if (usual->is_kept || usual->stack == 0)
        return usual_row;
    /* Stacks' own keys are odd. */
    uint64_t key = (uint64_t)usual_row * 2;
    uint32_t row = find_row(&rows->stripes[stripe], key);
    if (!row)
        row = add_row(rows, &rows->stripes[stripe], key,
                      (struct heap_row){.stack = usual->stack, .is_kept = true});
    return row ? row : usual_row;
}
