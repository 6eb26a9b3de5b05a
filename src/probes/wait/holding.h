/*
 * The list of locks in a thread's table. This is all that an uncontended lock costs. A signal
 * handler that locks in the middle of a change can lose an entry, but cannot leave a false one.
 */
#ifndef TDFT_PROBES_WAIT_HOLDING_H
#define TDFT_PROBES_WAIT_HOLDING_H

#include "probes/wait/tables.h"

void hold_in_full_table(struct thread_table *table, uint64_t lock, uint64_t site);
/* False if the recorder cannot be asked now. */
bool note_other_site(const void *caller);

/* Makes sure that the trace can name a return address. Unlike note_code, it writes no event. */
static inline uint64_t site_at(const void *caller)
{
    uint64_t page = (uintptr_t)caller >> 12;
    uint64_t *known = &LOAD_RELAXED(wait_books)->known_pages[page % (1 << KNOWN_PAGE_BITS)];
    page |= (uint64_t)LOAD_RELAXED(code_generation) << 44;
    if (LOAD_RELAXED(*known) != page && note_other_site(caller))
        STORE_RELAXED(*known, page);
    return (uintptr_t)caller;
}

/* A reference to the calling thread's stack, or `caller` if that cannot be stored. */
uint64_t site_with_stack(const void *caller);
uint64_t spend_stack_credit(const void *caller);

/*
 * The caller may be a mere wrapper, as in C++ without inlining. So a thread that has locked seldom,
 * for the time that it has waited, can afford whole stacks.
 */
static inline uint64_t site_of_lock(const void *caller)
{
    return waiter.stack_credit ? spend_stack_credit(caller) : site_at(caller);
}

static inline void hold(struct thread_table *table, uint64_t lock, uint64_t site)
{
    uint32_t count = LOAD_RELAXED(table->held_count);
    if (count >= HELD_LOCK_LIMIT) {
        hold_in_full_table(table, lock, site);
        return;
    }
    table->held[count].site = site;
    STORE_RELAXED(table->held[count].lock, lock);
    STORE_RELEASE(table->held_count, count + 1);
}

/* Most locks are released in the reverse of the order in which they were taken. */
static inline bool drop_if_latest(struct thread_table *table, uint64_t lock)
{
    uint32_t last = LOAD_RELAXED(table->held_count) - 1;
    if (last >= HELD_LOCK_LIMIT || LOAD_RELAXED(table->held[last].lock) != lock)
        return false;
    STORE_RELAXED(table->held_count, last);
    return true;
}

/*
 * Strikes out a lock that is about to be released, whoever took it. `owner` is libc's record of
 * that, or 0 if it keeps none.
 */
void drop(uint64_t lock, uint32_t owner);

/* The id of the one thread whose table lists the lock, or else 0. */
uint32_t listed_holder(uint64_t lock);

/* For a robust mutex that has been taken over from a thread that ended. */
void drop_for_ended_owner(uint64_t lock);

#endif
