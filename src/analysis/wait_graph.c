#include "analysis/wait_graph.h"

#include <stdlib.h>

enum {
    /*
     * A live process's tables are copied one after another. Waits that began before the copy and
     * were still there are all true of one moment, and so are the locks that their threads hold.
     */
    SETTLED_NS = 100 * 1000 * 1000,
    OBSTACLE_LIMIT = 64 /* for one waiter */
};

static bool is_stuck_or_gone(const struct seen_thread *thread)
{
    return !thread || thread->has_ended || thread->wait.lock || thread->wait.kind == WAIT_JOIN;
}

static void add_obstacle(const struct wait_graph *graph, struct obstacle obstacle)
{
    const struct seen_thread *waiter = obstacle.waiter;
    obstacle_list *list = &graph->obstacles[waiter->index];
    bool is_young = waiter->waited_ns < SETTLED_NS;
    bool is_sure = graph->states.is_final && !obstacle.doubt;
    /* A reader whom a writer has just let in still seems to wait behind the next. */
    if ((waiter->wait.flags & WAIT_IS_LIMITED) ||
        (is_young && (!is_sure || obstacle.kind == OBSTACLE_WRITER)))
        obstacle.doubt = WAIT_WILL_PASS;
    /* Of many readers, those matter that cannot go on themselves. */
    if (list->count == 0 || (list->count < OBSTACLE_LIMIT && is_stuck_or_gone(obstacle.thread)))
        *VECTOR_PUSH(*list) = obstacle;
}

/* Whether the thread has done nothing since the waiter looked at the lock's owner. */
static bool stood_still(const struct seen_thread *thread, const struct seen_thread *waiter)
{
    if (thread->has_ended)
        return thread->table->ended_ns < waiter->wait.since_ns;
    return thread == waiter ||
           (thread->wait.kind != WAIT_NONE && thread->wait.since_ns < waiter->wait.since_ns);
}

static bool is_named_owner(const struct seen_thread *thread, const struct seen_thread *waiter)
{
    return thread->id == waiter->wait.owner;
}

/*
 * An entry is left over if its lock was initialised anew, or its memory reused, while it was held.
 */
static bool is_in_the_way(const struct lock_hold *hold, const struct seen_thread *waiter)
{
    const struct current_wait *wait = &waiter->wait;
    if (wait->kind == WAIT_CONDITION && hold->holder == waiter)
        return false;
    if (hold->is_for_reading)
        return wait->kind == WAIT_WRITE_LOCK && !(wait->owner && stood_still(hold->holder, waiter));
    /* A guard does not record its owner, so there is nothing to check the entry against. */
    if (wait->kind == WAIT_GUARD)
        return true;
    return is_named_owner(hold->holder, waiter) || !stood_still(hold->holder, waiter);
}

static enum wait_doubt doubt_about(const struct thread_states *states, const struct lock_hold *hold,
                                   const struct seen_thread *waiter)
{
    bool is_gone = hold->holder->has_ended;
    if (is_gone && (waiter->wait.flags & WAIT_IS_ROBUST))
        return WAIT_WILL_PASS;
    /* That is how a mutex is used as a semaphore. */
    if (is_passed_lock(states, hold->lock))
        return is_gone || hold->holder == waiter ? WAIT_WILL_PASS : WAIT_DOUBT_PASSED;
    return states->has_more_passed_locks ? WAIT_DOUBT_PASSED : NO_WAIT_DOUBT;
}

static void add_holders(const struct wait_graph *graph, const struct seen_thread *waiter)
{
    size_t count;
    const struct lock_hold *holds = holds_on(&graph->states, waiter->wait.lock, &count);
    size_t sole_holders = 0;
    for (size_t i = 0; i < count; i++)
        sole_holders += !holds[i].is_for_reading && is_in_the_way(&holds[i], waiter);
    for (size_t i = 0; i < count; i++) {
        const struct lock_hold *hold = &holds[i];
        if (!is_in_the_way(hold, waiter))
            continue;
        enum wait_doubt doubt = doubt_about(&graph->states, hold, waiter);
        if (!doubt && sole_holders > 1 && !is_named_owner(hold->holder, waiter))
            doubt = WAIT_DOUBT_RIVALS;
        add_obstacle(graph, (struct obstacle){OBSTACLE_HOLDER, doubt, waiter, hold->holder, hold});
    }
}

static bool may_hold_unlisted(const struct seen_thread *thread, const struct seen_thread *waiter)
{
    const struct current_wait *wait = &waiter->wait;
    if (thread->has_ended && (wait->flags & WAIT_IS_ROBUST))
        return false;
    if (is_named_owner(thread, waiter))
        return wait->kind != WAIT_CONDITION &&
               (thread->table->unlisted > 0 || (wait->flags & WAIT_OWNER_FORKED));
    bool may_be_reader = wait->kind == WAIT_WRITE_LOCK && wait->owner == 0;
    return thread->table->unlisted > 0 && !(wait->flags & WAIT_IS_SHARED) &&
           (may_be_reader || !stood_still(thread, waiter));
}

static bool has_owner_in_parent(const struct thread_states *states,
                                const struct seen_thread *waiter)
{
    const struct current_wait *wait = &waiter->wait;
    for (size_t i = 0; i < states->threads.count; i++) {
        if (is_named_owner(&states->threads.items[i], waiter))
            return false;
    }
    return (wait->flags & (WAIT_IS_IN_CHILD | WAIT_IS_SHARED | WAIT_OWNER_FORKED)) ==
               WAIT_IS_IN_CHILD &&
           wait->owner != 0 && states->threads_without_table == 0;
}

static void guess_holders(const struct wait_graph *graph, const struct seen_thread *waiter)
{
    const struct thread_states *states = &graph->states;
    if (is_passed_lock(states, waiter->wait.lock) || waiter->wait.kind == WAIT_CONDITION)
        return;
    for (size_t i = 0; i < states->threads.count; i++) {
        const struct seen_thread *thread = &states->threads.items[i];
        if (may_hold_unlisted(thread, waiter))
            add_obstacle(graph, (struct obstacle){OBSTACLE_HOLDER, WAIT_DOUBT_UNLISTED, waiter,
                                                  thread, NULL});
    }
    if (graph->obstacles[waiter->index].count == 0 && has_owner_in_parent(states, waiter))
        add_obstacle(graph,
                     (struct obstacle){OBSTACLE_HOLDER, WAIT_DOUBT_IN_PARENT, waiter, NULL, NULL});
}

static void add_writers(const struct wait_graph *graph, const struct seen_thread *reader)
{
    for (size_t i = 0; i < graph->states.threads.count; i++) {
        const struct seen_thread *writer = &graph->states.threads.items[i];
        if (writer->wait.kind == WAIT_WRITE_LOCK && writer->wait.lock == reader->wait.lock)
            add_obstacle(graph,
                         (struct obstacle){OBSTACLE_WRITER, NO_WAIT_DOUBT, reader, writer, NULL});
    }
}

static void add_joined(const struct wait_graph *graph, const struct seen_thread *waiter)
{
    for (size_t i = 0; i < graph->states.threads.count; i++) {
        const struct seen_thread *thread = &graph->states.threads.items[i];
        /* libc refuses to let a thread join itself. */
        if (!thread->has_ended && thread != waiter && thread->table->handle == waiter->wait.object)
            add_obstacle(graph,
                         (struct obstacle){OBSTACLE_JOINED, NO_WAIT_DOUBT, waiter, thread, NULL});
    }
}

static void add_obstacles_of(const struct wait_graph *graph, const struct seen_thread *waiter)
{
    const obstacle_list *found = &graph->obstacles[waiter->index];
    if (waiter->wait.kind == WAIT_JOIN)
        add_joined(graph, waiter);
    if (!waiter->wait.lock)
        return;
    add_holders(graph, waiter);
    if (found->count == 0 && waiter->wait.kind == WAIT_READ_LOCK &&
        (waiter->wait.flags & WAIT_PREFERS_WRITERS))
        add_writers(graph, waiter);
    if (found->count == 0)
        guess_holders(graph, waiter);
}

void build_wait_graph(struct wait_graph *graph, const struct process *process,
                      const struct census *census)
{
    read_thread_states(&graph->states, process, census);
    graph->obstacles = allocate(graph->states.threads.count + 1, sizeof *graph->obstacles);
    for (size_t i = 0; i < graph->states.threads.count; i++)
        add_obstacles_of(graph, &graph->states.threads.items[i]);
}

void wait_graph_free(struct wait_graph *graph)
{
    for (size_t i = 0; i < graph->states.threads.count; i++)
        free(graph->obstacles[i].items);
    free(graph->obstacles);
    thread_states_free(&graph->states);
}
