#include "probes/wait/holding.h"

#include "probes/stacks/call_stack.h"
#include "runtime/api/for_probes.h"

bool note_other_site(const void *caller)
{
    if (!may_note_waits())
        return false;
    tdft_note_code((uintptr_t)caller - 1);
    return true;
}

uint64_t site_with_stack(const void *caller)
{
    struct call_stack stack;
    capture_call_stack(&stack);
    return stack.number ? (uintptr_t)stack.reference : (uintptr_t)caller;
}

uint64_t spend_stack_credit(const void *caller)
{
    uint64_t site = site_at(caller);
    if (!may_note_waits() || waiter.stack_credit == 0)
        return site;
    waiter.is_busy = true;
    waiter.stack_credit--;
    site = site_with_stack(caller);
    waiter.is_busy = false;
    return site;
}

void hold_in_full_table(struct thread_table *table, uint64_t lock, uint64_t site)
{
    for (size_t i = 0; i < HELD_LOCK_LIMIT; i++) {
        if (!LOAD_RELAXED(table->held[i].lock)) {
            table->held[i].site = site;
            STORE_RELEASE(table->held[i].lock, lock);
            return;
        }
    }
    STORE_RELAXED(table->unlisted, table->unlisted + 1);
}

static struct held_lock *entry_for(struct thread_table *table, uint64_t lock)
{
    uint32_t count = LOAD_ACQUIRE(table->held_count);
    for (uint32_t i = count < HELD_LOCK_LIMIT ? count : HELD_LOCK_LIMIT; i-- > 0;) {
        if (LOAD_RELAXED(table->held[i].lock) == lock)
            return &table->held[i];
    }
    return NULL;
}

/* Entries never move, so any thread may do this while the table's own goes on. */
static bool strike_out(struct thread_table *table, uint64_t lock)
{
    for (struct held_lock *entry; (entry = entry_for(table, lock));) {
        uint64_t listed = lock;
        if (COMPARE_EXCHANGE(entry->lock, listed, 0))
            return true;
    }
    return false;
}

/* Null unless that table's locks count. */
static struct thread_table *holder_at(uint32_t index)
{
    struct thread_table *table = table_at(index);
    uint32_t state = table ? LOAD_ACQUIRE(table->state) : TABLE_FREE;
    return state == TABLE_LIVE || state == TABLE_ENDED ? table : NULL;
}

uint32_t listed_holder(uint64_t lock)
{
    uint32_t holder = 0;
    for (uint32_t i = 0, count = table_count(); i < count; i++) {
        struct thread_table *table = holder_at(i);
        if (!table || !entry_for(table, lock))
            continue;
        if (holder)
            return 0;
        holder = LOAD_RELAXED(table->thread_id);
    }
    return holder;
}

/* An `owner` of 0 stands for any. */
static bool strike_out_elsewhere(uint64_t lock, uint32_t owner)
{
    for (uint32_t i = 0, count = table_count(); i < count; i++) {
        struct thread_table *table = holder_at(i);
        if (table && (owner == 0 || LOAD_RELAXED(table->thread_id) == owner) &&
            strike_out(table, lock))
            return true;
    }
    return false;
}

/* The program uses it as a semaphore, so to wait for oneself is no deadlock. */
static void note_passed_lock(uint64_t lock)
{
    struct process_waits *process = LOAD_RELAXED(wait_books)->process;
    for (size_t i = 0; i < PASSED_LOCK_LIMIT; i++) {
        uint64_t found = LOAD_RELAXED(process->passed_locks[i]);
        if ((!found && COMPARE_EXCHANGE(process->passed_locks[i], found, lock)) || found == lock)
            return;
    }
    STORE_RELAXED(process->has_more_passed_locks, true);
}

static bool drop_own(struct thread_table *table, uint64_t lock, uint32_t owner)
{
    if (owner != 0 && owner != waiter.id)
        return false;
    if (strike_out(table, lock)) {
        while (drop_if_latest(table, 0))
            continue;
        return true;
    }
    if (table->unlisted == 0)
        return false;
    STORE_RELAXED(table->unlisted, table->unlisted - 1);
    return true;
}

void drop(uint64_t lock, uint32_t owner)
{
    struct thread_table *table = current_table();
    if ((table && drop_own(table, lock, owner)) || table_count() == 0)
        return;
    /* A thread that cannot list its locks must not take a reader's entry for its own. */
    bool lists_all = !waiter.was_refused && !waiter.has_ended && !waiter.is_busy;
    bool is_own = owner ? owner == own_id() : !lists_all;
    if (is_own && waiter.left_locks)
        strike_out_elsewhere(lock, waiter.id);
    else if (!is_own && strike_out_elsewhere(lock, owner))
        note_passed_lock(lock & ~(uint64_t)HELD_FOR_READING);
}

void drop_for_ended_owner(uint64_t lock)
{
    strike_out_elsewhere(lock, 0);
}
