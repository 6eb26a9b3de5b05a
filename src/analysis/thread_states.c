#include "analysis/thread_states.h"

#include "layout/ledgers.h"
#include "layout/stack_reference.h"

#include <stdlib.h>

static int64_t wall_offset_at_end(const struct process *process, const struct census *census)
{
    int64_t offset_ns = process->start_offset_ns;
    for (size_t i = 0; census && i < census->steps.found.count; i++) {
        const struct clock_step *step = &census->steps.found.items[i];
        int64_t steady_ns = elapsed_ns(step->offset_ns, step->time_ns);
        bool is_in_life =
            steady_ns >= elapsed_ns(process->start_offset_ns, process->summary.start_ns) &&
            steady_ns <= census_process(census, process)->last_ns;
        if (step->clock == process->clock && is_in_life)
            offset_ns = step->offset_ns;
    }
    return shifted_ns(offset_ns, process->clock->base_ns);
}

static bool is_whole(const struct current_wait *wait)
{
    return wait->kind > WAIT_NONE && wait->kind < WAIT_KIND_COUNT &&
           wait->check == check_of_wait(wait);
}

static void add_thread(struct thread_states *states, const struct thread_table *table)
{
    if (table->state != TABLE_LIVE && table->state != TABLE_ENDED)
        return;
    struct seen_thread *thread = VECTOR_PUSH(states->threads);
    thread->id = table->thread_id;
    thread->table = table;
    thread->has_ended = table->state == TABLE_ENDED;
    memcpy(thread->name, table->name, sizeof table->name);
    if (thread->has_ended || !is_whole(&table->wait))
        return;
    thread->wait = table->wait;
    int64_t waited_ns = elapsed_ns(shifted_ns(table->wait.since_ns, states->offset_ns),
                                   states->process->summary.end_ns);
    thread->waited_ns = waited_ns > 0 ? waited_ns : 0;
}

static void add_process(struct thread_states *states, const struct process_waits *process)
{
    states->has_tables = true;
    states->threads_without_table += process->threads_without_table;
    states->has_more_passed_locks |= process->has_more_passed_locks != 0;
    for (size_t i = 0; i < PASSED_LOCK_LIMIT && process->passed_locks[i]; i++)
        *VECTOR_PUSH(states->passed_locks) = process->passed_locks[i];
}

static void add_holds(struct thread_states *states, const struct seen_thread *thread)
{
    for (size_t i = 0; i < thread->table->held_count && i < HELD_LOCK_LIMIT; i++) {
        const struct held_lock *held = &thread->table->held[i];
        if (held->lock)
            *VECTOR_PUSH(states->holds) =
                (struct lock_hold){held->lock & ~(uint64_t)HELD_FOR_READING,
                                   held->lock & HELD_FOR_READING, held->site, thread};
    }
}

static int by_wait(const void *left, const void *right)
{
    const struct seen_thread *a = left;
    const struct seen_thread *b = right;
    return a->waited_ns != b->waited_ns ? COMPARE(b->waited_ns, a->waited_ns)
                                        : COMPARE(a->id, b->id);
}

static int by_lock(const void *left, const void *right)
{
    const struct lock_hold *a = left;
    const struct lock_hold *b = right;
    return a->lock != b->lock ? COMPARE(a->lock, b->lock)
                              : COMPARE(a->holder->index, b->holder->index);
}

static bool has_gone(const struct process *process)
{
    const struct segment_header *summary = &process->summary;
    return !process->is_live &&
           (summary->ending != ENDING_UNKNOWN || summary->kind == SEGMENT_RECORDER ||
            process_property(process, "exit_status"));
}

void read_thread_states(struct thread_states *states, const struct process *process,
                        const struct census *census)
{
    *states = (struct thread_states){.process = process,
                                     .offset_ns = wall_offset_at_end(process, census),
                                     .is_final = has_gone(process)};
    for (size_t i = 0; i < process->ledgers.count; i++) {
        const struct ledger *ledger = &process->ledgers.items[i];
        if (ledger->kind == LEDGER_THREAD_WAITS && ledger->size >= sizeof(struct thread_table))
            add_thread(states, ledger->body);
        if (ledger->kind == LEDGER_WAIT_PROCESS && ledger->size >= sizeof(struct process_waits))
            add_process(states, ledger->body);
    }
    VECTOR_SORT(states->threads, by_wait);
    for (size_t i = 0; i < states->threads.count; i++) {
        states->threads.items[i].index = i;
        add_holds(states, &states->threads.items[i]);
    }
    VECTOR_SORT(states->holds, by_lock);
}

void thread_states_free(struct thread_states *states)
{
    free(states->passed_locks.items);
    free(states->threads.items);
    free(states->holds.items);
}

static size_t count_holds_below(const struct thread_states *states, uint64_t lock, bool or_equal)
{
    size_t low = 0;
    for (size_t high = states->holds.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = states->holds.items[middle].lock;
        if (found < lock || (or_equal && found == lock))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct lock_hold *holds_on(const struct thread_states *states, uint64_t lock, size_t *count)
{
    size_t first = count_holds_below(states, lock, false);
    *count = count_holds_below(states, lock, true) - first;
    return *count ? &states->holds.items[first] : NULL;
}

bool is_passed_lock(const struct thread_states *states, uint64_t lock)
{
    for (size_t i = 0; i < states->passed_locks.count; i++) {
        if (states->passed_locks.items[i] == lock)
            return true;
    }
    return false;
}

/* A table tells of the end, so its addresses are in the objects that were mapped last. */
void walk_site(struct stack_walk *walk, const struct process *process, const uint64_t *site)
{
    struct slice words = {(const char *)site, *site ? sizeof *site : 0};
    if (is_stack_reference(*site))
        stack_walk_stored(walk, process, reference_number(*site));
    else
        stack_walk_words(walk, process, (struct stored_stack){INT64_MAX, words});
}

/* A walk takes its word for a return address, and names the byte before. */
static const char *symbol_before(const struct process *process, uint64_t address)
{
    struct stack_walk walk;
    struct frame frame;
    stack_walk_words(&walk, process,
                     (struct stored_stack){INT64_MAX, {(const char *)&address, sizeof address}});
    return stack_walk_next(&walk, &frame) ? frame.source.function : NULL;
}

const char *variable_at(const struct process *process, uint64_t address, bool *is_its_start)
{
    const char *name = symbol_before(process, address + 1);
    const char *earlier = name ? symbol_before(process, address) : NULL;
    *is_its_start = !earlier || strcmp(earlier, name) != 0;
    return name;
}
