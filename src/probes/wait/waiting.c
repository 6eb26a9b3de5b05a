#include "probes/wait/waiting.h"

#include "base/calendar.h"
#include "layout/stack_reference.h"
#include "probes/stacks/call_stack.h"
#include "probes/wait/holding.h"
#include "probes/wait/totals.h"
#include "ut_probe_wait.h"

enum {
    SHORTEST_BLOCKED_CALL_NS = 50000,
    /* A place whose calls came straight back so often in a row is not worth a stack in advance. */
    QUICK_STREAK = 16,
    STREAK_BITS = 12,
    WAITING_NS_PER_STACK = 50000
};

static uint8_t streaks[1 << STREAK_BITS];

static uint8_t *streak_of(const void *caller)
{
    return &streaks[(uintptr_t)caller * 0x9e3779b97f4a7c15 >> (64 - STREAK_BITS)];
}

static void publish(struct thread_table *table, const struct current_wait *wait)
{
    struct current_wait *shown = &table->wait;
    STORE_RELAXED(shown->kind, WAIT_NONE);
    if (wait->kind == WAIT_NONE)
        return;
    shown->since_ns = wait->since_ns;
    shown->object = wait->object;
    shown->lock = wait->lock;
    shown->site = wait->site;
    shown->owner = wait->owner;
    shown->flags = wait->flags;
    shown->check = check_of_wait(wait);
    STORE_RELEASE(shown->kind, wait->kind);
}

static void show(struct thread_table *table, struct pending_wait *pending)
{
    pending->outer.kind = WAIT_NONE;
    if (table && table->wait.kind != WAIT_NONE)
        pending->outer = table->wait;
    if (table)
        publish(table, &pending->wait);
    pending->epoch = waiter.epoch;
}

/* False if the wait was not recorded, or a signal handler has forked since. */
static bool hide(const struct pending_wait *pending)
{
    if (pending->epoch == 0 || pending->epoch != LOAD_RELAXED(LOAD_RELAXED(wait_books)->epoch))
        return false;
    if (waiter.table)
        publish(waiter.table, &pending->outer);
    return true;
}

static uint32_t stack_number(uint64_t site)
{
    return is_stack_reference(site) ? reference_number(site) : 0;
}

/* Not inlined, so that the frames are off the stack while the thread waits. */
__attribute__((noinline)) static uint64_t announce(const struct pending_wait *pending)
{
    const struct current_wait *wait = &pending->wait;
    struct call_stack stack;
    capture_call_stack(&stack);
    Trc_Wait_blocked_Entry(wait_kind_name(wait->kind), (void *)wait->object,
                           is_lock_wait(wait->kind) ? wait->owner : 0, stack_word_count(&stack),
                           stack_words(&stack));
    return (uintptr_t)(stack.number ? stack.reference : pending->caller);
}

void begin_wait(struct pending_wait *pending)
{
    if (!may_note_waits())
        return;
    struct thread_table *table = own_table();
    struct current_wait *wait = &pending->wait;
    site_at(pending->caller);
    waiter.is_busy = true;
    wait->since_ns = clock_ns(CLOCK_MONOTONIC);
    wait->owner = pending->find_owner ? pending->find_owner(wait->lock) : 0;
    account_for_fork(wait);
    wait->site = announce(pending);
    if (table)
        refresh_name(table);
    waiter.is_busy = false;
    show(table, pending);
}

static void count_wait(const struct current_wait *wait, bool has_entry, int64_t length_ns)
{
    void *site = (void *)wait->site;
    add_to_totals(wait->kind, stack_number(wait->site), (uint64_t)length_ns);
    uint64_t credit = waiter.stack_credit + (uint64_t)length_ns / WAITING_NS_PER_STACK;
    waiter.stack_credit = credit < STACK_CREDIT_LIMIT ? (uint32_t)credit : STACK_CREDIT_LIMIT;
    if (has_entry)
        Trc_Wait_blocked_Exit(wait_kind_name(wait->kind), length_ns, 1, &site);
    else
        Trc_Wait_call(wait_kind_name(wait->kind), length_ns, (int)wait->object, 1, &site);
}

void end_wait(struct pending_wait *pending)
{
    if (!hide(pending))
        return;
    waiter.is_busy = true;
    count_wait(&pending->wait, true, clock_ns(CLOCK_MONOTONIC) - pending->wait.since_ns);
    waiter.is_busy = false;
}

void begin_call(struct pending_wait *pending, enum wait_kind kind, int fd, const void *caller)
{
    pending->epoch = 0;
    if (!may_note_waits())
        return;
    struct thread_table *table = own_table();
    pending->caller = caller;
    pending->wait = (struct current_wait){
        .kind = (uint16_t)kind, .object = (uint64_t)fd, .site = site_at(caller)};
    waiter.is_busy = true;
    if (table && LOAD_RELAXED(*streak_of(caller)) < QUICK_STREAK) {
        pending->wait.site = site_with_stack(caller);
        refresh_name(table);
    }
    pending->wait.since_ns = clock_ns(CLOCK_MONOTONIC);
    waiter.is_busy = false;
    show(table, pending);
}

void end_call(struct pending_wait *pending)
{
    if (!hide(pending))
        return;
    waiter.is_busy = true;
    int64_t length_ns = clock_ns(CLOCK_MONOTONIC) - pending->wait.since_ns;
    uint8_t *streak = streak_of(pending->caller);
    uint8_t quick_calls = LOAD_RELAXED(*streak);
    if (length_ns >= SHORTEST_BLOCKED_CALL_NS) {
        STORE_RELAXED(*streak, 0);
        if (!is_stack_reference(pending->wait.site))
            pending->wait.site = site_with_stack(pending->caller);
        count_wait(&pending->wait, false, length_ns);
    } else if (quick_calls < QUICK_STREAK) {
        STORE_RELAXED(*streak, (uint8_t)(quick_calls + 1));
    }
    waiter.is_busy = false;
}

void abandon_wait(void)
{
    struct thread_table *table = current_table();
    if (!table || table->wait.kind == WAIT_NONE)
        return;
    struct current_wait wait = table->wait;
    STORE_RELAXED(table->wait.kind, WAIT_NONE);
    if (wait.kind < WAIT_KIND_COUNT)
        count_wait(&wait, wait.kind < WAIT_POLL, clock_ns(CLOCK_MONOTONIC) - wait.since_ns);
}

void end_thread_waits(void)
{
    struct thread_table *table = current_table();
    /* Cancellation retakes a condition's mutex, and no cleanup handler has released it. */
    if (table && table->wait.kind == WAIT_CONDITION)
        hold(table, table->wait.lock, table->wait.site);
    abandon_wait();
    close_table();
}

/* A jump from a signal handler leaves the call that the signal interrupted. */
#define JUMP(name)                                                                                 \
    EXPORTED void name(jmp_buf place, int value)                                                   \
    {                                                                                              \
        if (wait_probe_is_on()) {                                                                  \
            waiter.is_busy = false;                                                                \
            abandon_wait();                                                                        \
        }                                                                                          \
        libc.name(place, value);                                                                   \
        __builtin_unreachable();                                                                   \
    }

/* NOLINTBEGIN(bugprone-reserved-identifier): they are libc's */
JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)
/* NOLINTEND(bugprone-reserved-identifier) */
