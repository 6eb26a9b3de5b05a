/* Each thread's table in the recorder, from its first lock or wait to its end. */
#ifndef TDFT_PROBES_WAIT_TABLES_H
#define TDFT_PROBES_WAIT_TABLES_H

#include "layout/wait_ledgers.h"
#include "probes/wait/libc_waits.h"

enum {
    TABLE_LIMIT = 1 << 15,
    TOTALS_LEDGER_LIMIT = 16,
    KNOWN_PAGE_BITS = 10,
    STACK_CREDIT_LIMIT = 64
};

/* Private memory that a forked child finds zeroed, so that it cannot reach its parent's ledgers. */
struct wait_books {
    uint32_t epoch; /* differs from the parent's */
    uint32_t table_count;
    struct process_waits *process;
    struct wait_total *totals[TOTALS_LEDGER_LIMIT];
    uint64_t known_pages[1 << KNOWN_PAGE_BITS]; /* of code that the trace can name */
    struct thread_table *tables[TABLE_LIMIT];
};

struct waiter {
    struct thread_table *table; /* may be null */
    uint32_t epoch;             /* all else holds only while this is that of the books */
    uint32_t id;
    uint32_t stack_credit; /* so many more locks are listed with their whole stack */
    bool is_busy; /* in the probe's own work, whose locks and calls are not the program's */
    bool was_refused;
    bool has_ended;
    bool left_locks;
};

extern INTERNAL struct wait_books *wait_books; /* never null */
extern PER_THREAD struct waiter waiter;

/* Null unless the thread has one already. If it has, `libc` is ready. */
static inline struct thread_table *current_table(void)
{
    bool is_current = waiter.epoch == LOAD_RELAXED(LOAD_RELAXED(wait_books)->epoch);
    return is_current ? waiter.table : NULL;
}

/* False if the probe is off, or the call comes from the recorder. Else the books are open. */
bool may_note_waits(void);

/* Null if the thread cannot have one. `libc` is ready afterwards. */
struct thread_table *open_table(void);

static inline struct thread_table *own_table(void)
{
    struct thread_table *table = current_table();
    return table ? table : open_table();
}

/* For going through all tables. The second may give null. */
uint32_t table_count(void);
struct thread_table *table_at(uint32_t index);

/* The id by which libc knows this thread as an owner. */
uint32_t own_id(void);
void refresh_name(struct thread_table *table);

/* Of a lock's owner: turns the id of the thread that forked into the one that it has here. */
void account_for_fork(struct current_wait *wait);

/* Keeps the table if it lists a lock, and else frees it for another thread. */
void close_table(void);
void forget_parents_tables(void);

#endif
