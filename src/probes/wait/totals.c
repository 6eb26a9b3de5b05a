#include "probes/wait/totals.h"

#include "probes/wait/tables.h"
#include "runtime/api/for_probes.h"

enum {
    FIRST_SIZE_BITS = 5,
    LARGEST_SIZE_BITS = 9,
    TRIES_IN_EACH_LEDGER = 8
};

/* Stands for a ledger that was refused, so that it is asked for once. */
static struct wait_total no_room;

/* If threads race here, the loser's ledger stays empty. */
static struct wait_total *ledger_at(struct wait_total **place, unsigned size_bits)
{
    struct wait_total *ledger = LOAD_ACQUIRE(*place);
    if (ledger)
        return ledger;
    struct wait_total *added =
        tdft_private_open_ledger(LEDGER_WAIT_TOTALS, sizeof *added << size_bits);
    added = added ? added : &no_room;
    return COMPARE_EXCHANGE(*place, ledger, added) ? added : ledger;
}

/* Each ledger is a hash table, and takes what found no place in those before it. */
static struct wait_total *find_total(struct wait_books *books, uint64_t key)
{
    uint64_t hash = key * 0x9e3779b97f4a7c15;
    unsigned size_bits = FIRST_SIZE_BITS;
    for (size_t i = 0; i < TOTALS_LEDGER_LIMIT; i++) {
        struct wait_total *ledger = ledger_at(&books->totals[i], size_bits);
        if (ledger == &no_room)
            return NULL;
        for (uint64_t step = 0; step < TRIES_IN_EACH_LEDGER; step++) {
            struct wait_total *total =
                &ledger[((hash >> (64 - size_bits)) + step) % (1U << size_bits)];
            uint64_t found = LOAD_RELAXED(total->key);
            if ((!found && COMPARE_EXCHANGE(total->key, found, key)) || found == key)
                return total;
        }
        size_bits += size_bits < LARGEST_SIZE_BITS;
    }
    return NULL;
}

void add_to_totals(enum wait_kind kind, uint32_t stack, uint64_t length_ns)
{
    struct wait_books *books = LOAD_RELAXED(wait_books);
    struct wait_total *total = stack ? find_total(books, (uint64_t)kind << 32 | stack) : NULL;
    if (!total) {
        total = &books->process->unplaced[kind];
        STORE_RELAXED(total->key, (uint64_t)kind << 32);
    }
    FETCH_ADD(total->total_ns, length_ns);
    FETCH_ADD(total->count, 1);
    uint64_t longest = LOAD_RELAXED(total->max_ns);
    while (length_ns > longest && !COMPARE_EXCHANGE(total->max_ns, longest, length_ns))
        continue;
}
