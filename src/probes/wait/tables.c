#include "probes/wait/tables.h"

#include "base/calendar.h"
#include "base/task.h"
#include "probes/stacks/own_pages.h"
#include "runtime/api/for_probes.h"

#include <sys/prctl.h>

static struct wait_books closed_books;
static void *own_books;
static uint32_t last_epoch;
static uint32_t forker_id;

struct wait_books *wait_books = &closed_books;
PER_THREAD struct waiter waiter;

uint32_t own_id(void)
{
    /* A thread's CPU clock encodes its id, and is had without a system call. */
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    return (uint32_t) ~(clock >> 3);
}

/* If threads race here, the loser's ledger stays empty. */
static bool open_books(void)
{
    struct wait_books *books = own_pages_at(&own_books, sizeof *books);
    if (!books)
        return false;
    if (!LOAD_ACQUIRE(books->process)) {
        struct process_waits *none = NULL;
        struct process_waits *process =
            tdft_private_open_ledger(LEDGER_WAIT_PROCESS, sizeof *process);
        if (!process)
            return false;
        COMPARE_EXCHANGE(books->process, none, process);
    }
    uint32_t unset = 0;
    uint32_t epoch = LOAD_RELAXED(last_epoch) + 1;
    if (COMPARE_EXCHANGE(books->epoch, unset, epoch))
        STORE_RELAXED(last_epoch, epoch);
    STORE_RELEASE(wait_books, books);
    return true;
}

static bool join_books(void)
{
    if (tdft_private_room_used() < 0)
        return false;
    if (waiter.epoch != 0 && waiter.epoch == LOAD_RELAXED(LOAD_RELAXED(wait_books)->epoch))
        return true;
    if (waiter.was_refused && waiter.epoch == 0)
        return false;
    if (waiter.epoch != 0)
        STORE_RELAXED(forker_id, waiter.id);
    waiter = (struct waiter){.is_busy = true, .has_ended = waiter.has_ended, .id = own_id()};
    waiter.was_refused = !open_books();
    waiter.epoch = waiter.was_refused ? 0 : LOAD_RELAXED(LOAD_RELAXED(wait_books)->epoch);
    return !waiter.was_refused;
}

bool may_note_waits(void)
{
    if (!wait_probe_is_on() || waiter.is_busy)
        return false;
    waiter.is_busy = true;
    bool has_joined = join_books();
    waiter.is_busy = false;
    return has_joined;
}

uint32_t table_count(void)
{
    uint32_t count = LOAD_RELAXED(LOAD_ACQUIRE(wait_books)->table_count);
    return count < TABLE_LIMIT ? count : TABLE_LIMIT;
}

struct thread_table *table_at(uint32_t index)
{
    return LOAD_ACQUIRE(LOAD_RELAXED(wait_books)->tables[index]);
}

static bool lists_a_lock(const struct thread_table *table)
{
    for (uint32_t i = 0; i < LOAD_RELAXED(table->held_count) && i < HELD_LOCK_LIMIT; i++) {
        if (LOAD_RELAXED(table->held[i].lock))
            return true;
    }
    return LOAD_RELAXED(table->unlisted) > 0;
}

static struct thread_table *reuse_table(bool may_lose_locks)
{
    for (uint32_t i = 0, count = table_count(); i < count; i++) {
        struct thread_table *table = table_at(i);
        uint32_t state = table ? LOAD_ACQUIRE(table->state) : TABLE_LIVE;
        bool is_spare = state == TABLE_FREE ||
                        (state == TABLE_ENDED && (may_lose_locks || !lists_a_lock(table)));
        if (is_spare && COMPARE_EXCHANGE(table->state, state, TABLE_CHANGING))
            return table;
    }
    return NULL;
}

static struct thread_table *add_table(void)
{
    struct thread_table *table = tdft_private_open_ledger(LEDGER_THREAD_WAITS, sizeof *table);
    if (!table)
        return NULL;
    table->state = TABLE_CHANGING;
    struct wait_books *books = LOAD_RELAXED(wait_books);
    uint32_t index = FETCH_ADD(books->table_count, 1);
    if (index >= TABLE_LIMIT)
        return NULL;
    STORE_RELEASE(books->tables[index], table);
    return table;
}

void refresh_name(struct thread_table *table)
{
    int error = errno;
    prctl(PR_GET_NAME, table->name);
    errno = error;
}

static struct thread_table *take_table(void)
{
    struct thread_table *table = reuse_table(false);
    table = table ? table : add_table();
    table = table ? table : reuse_table(true);
    if (!table) {
        FETCH_ADD(LOAD_RELAXED(wait_books)->process->threads_without_table, 1);
        return NULL;
    }
    STORE_RELAXED(table->thread_id, waiter.id);
    STORE_RELAXED(table->handle, (uint64_t)pthread_self());
    STORE_RELAXED(table->held_count, 0);
    STORE_RELAXED(table->unlisted, 0);
    /* Pairs with the acquire in whoever goes through the tables. */
    STORE_RELEASE(table->state, TABLE_LIVE);
    refresh_name(table);
    return table;
}

struct thread_table *open_table(void)
{
    if (!may_note_waits())
        return NULL;
    if (!waiter.table && !waiter.was_refused && !waiter.has_ended) {
        waiter.is_busy = true;
        waiter.table = take_table();
        waiter.was_refused = !waiter.table;
        waiter.stack_credit = waiter.table ? STACK_CREDIT_LIMIT : 0;
        waiter.is_busy = false;
    }
    return waiter.table;
}

void account_for_fork(struct current_wait *wait)
{
    if (waiter.epoch > 1)
        wait->flags |= WAIT_IS_IN_CHILD;
    if (wait->owner && wait->owner == LOAD_RELAXED(forker_id) && !(wait->flags & WAIT_IS_SHARED)) {
        wait->owner = (uint32_t)calling_process();
        wait->flags |= WAIT_OWNER_FORKED;
    }
}

void close_table(void)
{
    struct thread_table *table = current_table();
    waiter.has_ended = true;
    waiter.table = NULL;
    if (!table)
        return;
    waiter.left_locks = lists_a_lock(table);
    if (waiter.left_locks && may_note_waits())
        refresh_name(table);
    table->ended_ns = clock_ns(CLOCK_MONOTONIC);
    STORE_RELEASE(table->state, waiter.left_locks ? TABLE_ENDED : TABLE_FREE);
}

void forget_parents_tables(void)
{
    struct wait_books *books = LOAD_RELAXED(wait_books);
    /* The kernel has done this, unless it is old or emulated. */
    if (books->process && books->epoch == waiter.epoch)
        memset(books, 0, sizeof *books);
    STORE_RELAXED(forker_id, waiter.id);
}

/* A thread reads its own name as it starts to wait, but another may name it after that. */
EXPORTED int pthread_setname_np(pthread_t thread, const char *name)
{
    bool is_on = wait_probe_is_on();
    int error = libc.pthread_setname_np(thread, name);
    for (uint32_t i = 0; is_on && !error && i < table_count(); i++) {
        struct thread_table *table = table_at(i);
        if (table && LOAD_ACQUIRE(table->state) == TABLE_LIVE &&
            LOAD_RELAXED(table->handle) == (uint64_t)thread)
            strncpy(table->name, name, sizeof table->name - 1);
    }
    return error;
}
