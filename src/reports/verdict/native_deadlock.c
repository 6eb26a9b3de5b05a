#include "reports/verdict/native_deadlock.h"

#include "reports/verdict/native_departure.h"
#include "reports/verdict/native_hang.h"
#include "reports/waits/native_phrases.h"

#include <signal.h>

enum {
    CITED_CALLER_LIMIT = 4,
    CITED_MEMBER_LIMIT = 32
};

/* Adds a line under the last piece of evidence, if the site has more to say than that did. */
static void cite_callers(const struct inquiry *inquiry, const char *lead, uint64_t site)
{
    const char *callers =
        told_callers(inquiry->section, inquiry->incident->process, site, CITED_CALLER_LIMIT);
    const struct verdict *verdict = inquiry->verdict;
    if (callers)
        cite_at_time(inquiry, verdict->evidence.items[verdict->evidence.count - 1].time_ns,
                     phrase(inquiry, "  %s in %s", lead, callers));
}

static void cite_member(const struct inquiry *inquiry, const struct thread_states *states,
                        const struct obstacle *member)
{
    cite_wait(inquiry, states, member->waiter, told_obstacle(inquiry->section, states, member));
    cite_callers(inquiry, "it waits", member->waiter->wait.site);
    if (member->hold)
        cite_callers(inquiry, "the owner took it", member->hold->site);
}

static void name_threads(const struct inquiry *inquiry, const struct thread_states *states,
                         const struct deadlock *deadlock)
{
    struct verdict *verdict = inquiry->verdict;
    bool *is_named = allocate(states->threads.count, sizeof *is_named);
    for (size_t i = 0; i < deadlock->members.count; i++) {
        const struct obstacle *member = &deadlock->members.items[i];
        const struct seen_thread *both[] = {member->waiter, member->thread};
        for (size_t j = 0; j < COUNT_OF(both) && both[j]; j++) {
            if (!is_named[both[j]->index])
                *VECTOR_PUSH(verdict->threads) = phrase(inquiry, "%s", both[j]->name);
            is_named[both[j]->index] = true;
        }
    }
    free(is_named);
    const struct seen_thread *first = deadlock->steps.items[0].waiter;
    verdict->thread = phrase(inquiry, "%u", first->id);
    verdict->thread_name = verdict->threads.items[0];
    struct named_stack stack = name_site(inquiry->section, states->process, first->wait.site);
    for (const char *const *frame = stack.frames; *frame; frame++)
        *VECTOR_PUSH(verdict->frames) = *frame;
    verdict->library_lines =
        spell_site(inquiry->section, states->process, first->wait.site, &verdict->stack_lines);
}

static const char *what_would_settle(enum wait_doubt doubt)
{
    switch (doubt) {
    case WAIT_DOUBT_UNLISTED:
        return "An owner had no record of its lock, so gdb would settle it: see the lock's __owner";
    case WAIT_DOUBT_RIVALS:
        return "Several threads seem to hold one lock, so gdb would settle it: see its __owner";
    case WAIT_DOUBT_PASSED:
        return "This program releases locks for other threads, so a later snap would settle it";
    default:
        return "No thread here has that id, and finding it in the parent would settle it";
    }
}

static bool has_ended_owner(const struct deadlock *deadlock)
{
    const struct seen_thread *owner = deadlock->steps.items[0].thread;
    return owner && owner->has_ended;
}

static void tell_rest(const struct inquiry *inquiry, const struct deadlock *deadlock)
{
    const char *way = read_departure(inquiry).way;
    const char *signal = inquiry->verdict->signal;
    size_t others = deadlock->members.count - deadlock->steps.count;
    size_t behind = deadlock->threads_behind;
    const char *clauses[4];
    size_t count = 0;
    if (has_ended_owner(deadlock))
        clauses[count++] = "Only an unlock by a thread that does not own it, which is undefined "
                           "behaviour, could end that wait";
    if (others > 0)
        clauses[count++] = phrase(inquiry, "%zu more thread%s deadlocked too", others,
                                  others == 1 ? " is" : "s are");
    if (behind > 0)
        clauses[count++] = phrase(inquiry, "%zu other thread%s behind this", behind,
                                  behind == 1 ? " waits" : "s wait");
    const char *article = count > 0 ? "the" : "The";
    if (way)
        clauses[count++] = phrase(inquiry, "%s program then %s", article, way);
    else if (signal)
        clauses[count++] = phrase(inquiry, "%s then ended the process", signal);
    for (size_t i = 0; i < count; i++)
        tell(inquiry, "%s%s%s", i == 0 ? " " : ", and ", clauses[i], i + 1 == count ? "." : "");
}

static void advise_on(const struct inquiry *inquiry, const struct deadlock *deadlock)
{
    const struct obstacle *first = &deadlock->steps.items[0];
    bool is_of_locks_alone = true;
    for (size_t i = 0; i < deadlock->steps.count; i++) {
        const struct obstacle *step = &deadlock->steps.items[i];
        is_of_locks_alone &= step->kind == OBSTACLE_HOLDER && is_lock_wait(step->waiter->wait.kind);
    }
    if (!first->thread)
        advise(inquiry, "Hold the lock across fork with pthread_atfork, or exec before using it.");
    else if (first->thread->has_ended)
        advise(inquiry, "Release the lock on every way out of the thread, cancellation included.");
    else if (first->thread == first->waiter)
        advise(inquiry, "Release the lock before taking it again.");
    else if (is_of_locks_alone)
        advise(inquiry, "Take these locks in the same order on every thread.");
    else
        advise(inquiry, "Release the lock before waiting for a thread that needs it.");
    advise(inquiry, "See every thread's wait and stack with 'tdftrace report waits'.");
}

static void describe(const struct inquiry *inquiry, const struct thread_states *states,
                     const struct deadlock *deadlock)
{
    struct verdict *verdict = inquiry->verdict;
    const struct process *process = states->process;
    const struct obstacle *first = &deadlock->steps.items[0];
    verdict->cause = CAUSE_DEADLOCK;
    verdict->certainty = deadlock->doubt ? CERTAINTY_LIKELY : CERTAINTY_SHOWN;
    if (process->summary.ending == ENDING_SIGNAL)
        verdict->signal = signal_name(inquiry, SYSTEM_LINUX, process->summary.signal);
    else
        verdict->signal = read_departure(inquiry).signal;
    name_threads(inquiry, states, deadlock);
    if (deadlock->steps.count > 1)
        set_headline(inquiry, "a cycle of %zu threads", deadlock->steps.count);
    else
        set_headline(inquiry, "a thread waits for %s",
                     first->thread == first->waiter ? "itself" : "an owner that is gone");
    verdict->text =
        sentence(inquiry->section, "%s (pid %u) %s: thread %s.", process_title(process),
                 process->summary.pid, deadlock->doubt ? "seems deadlocked" : "deadlocked",
                 told_deadlock(inquiry->section, states, deadlock));
    if (deadlock->doubt)
        tell(inquiry, " %s.", what_would_settle(deadlock->doubt));
    else
        tell_rest(inquiry, deadlock);
    for (size_t i = 0; i < deadlock->members.count && i < CITED_MEMBER_LIMIT; i++)
        cite_member(inquiry, states, &deadlock->members.items[i]);
    advise_on(inquiry, deadlock);
    own_up_to_missing_tables(inquiry, states);
}

/*
 * A sound program may park a thread on its own lock, or end a lock's owner as it shuts down. So
 * after an exit, a single wait counts only with some sign that the program was given up on.
 */
static bool outweighs_departure(const struct inquiry *inquiry, const struct deadlock *deadlock)
{
    struct departure departure = read_departure(inquiry);
    if (!departure.way)
        return true;
    if (deadlock->doubt)
        return false;
    if (deadlock->steps.count > 1 || (departure.is_from_handler && !has_ended_owner(deadlock)))
        return true;
    return (departure.is_from_handler || departure.has_failed) &&
           is_long_wait(deadlock->steps.items[0].waiter);
}

bool try_deadlock(const struct inquiry *inquiry, const struct segment_header *summary)
{
    /* SIGABRT is how a watchdog, or a person who wants a core, ends a hang. */
    if (summary->ending == ENDING_SIGNAL && summary->signal != SIGABRT &&
        is_signal_of_fault(SYSTEM_LINUX, summary->signal))
        return false;
    struct wait_graph graph;
    struct deadlock deadlock;
    build_wait_graph(&graph, inquiry->incident->process, &inquiry->scene->census);
    bool is_found = find_deadlock(&graph, &deadlock) && outweighs_departure(inquiry, &deadlock);
    if (is_found)
        describe(inquiry, &graph.states, &deadlock);
    deadlock_free(&deadlock);
    wait_graph_free(&graph);
    return is_found;
}
