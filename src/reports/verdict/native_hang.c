#include "reports/verdict/native_hang.h"

#include "reports/verdict/native_departure.h"
#include "reports/verdict/native_runners.h"
#include "reports/verdict/native_words.h"
#include "reports/waits/native_phrases.h"

#include <signal.h>

enum {
    CITED_WAIT_LIMIT = 8
};

/* The most telling first. A join only points to another thread, and most others are idle. */
enum wait_rank {
    RANK_LOCK,
    RANK_MAIN,
    RANK_OTHER,
    RANK_JOIN,
    RANK_COUNT
};

typedef VECTOR(const struct seen_thread *) waiter_list;

bool is_long_wait(const struct seen_thread *thread)
{
    return thread->waited_ns >= NS_PER_SECOND;
}

void cite_wait(const struct inquiry *inquiry, const struct thread_states *states,
               const struct seen_thread *thread, const char *text)
{
    cite_at_time(
        inquiry, shifted_ns(thread->wait.since_ns, states->offset_ns),
        phrase(inquiry, "%s, for %s so far", text, spelled_duration(inquiry, thread->waited_ns)));
}

void own_up_to_missing_tables(const struct inquiry *inquiry, const struct thread_states *states)
{
    if (states->threads_without_table > 0)
        advise(inquiry,
               "The locks and waits of %ju threads are unknown, since the recorder had no room for "
               "them. Run it again with a larger ring=.",
               (uintmax_t)states->threads_without_table);
}

static bool is_main(const struct thread_states *states, const struct seen_thread *thread)
{
    return thread->id == states->process->summary.pid;
}

static enum wait_rank rank_of(const struct thread_states *states, const struct seen_thread *thread)
{
    if (is_lock_wait(thread->wait.kind))
        return RANK_LOCK;
    if (thread->wait.kind == WAIT_JOIN)
        return RANK_JOIN;
    return is_main(states, thread) ? RANK_MAIN : RANK_OTHER;
}

/* The caller frees the items. */
static waiter_list choose_waiters(const struct thread_states *states, bool wants_long)
{
    waiter_list waiters = {0};
    for (enum wait_rank rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < states->threads.count && waiters.count < CITED_WAIT_LIMIT; i++) {
            const struct seen_thread *thread = &states->threads.items[i];
            if (thread->wait.kind != WAIT_NONE && rank_of(states, thread) == rank &&
                (!wants_long || is_long_wait(thread)))
                VECTOR_APPEND(waiters, thread);
        }
    }
    return waiters;
}

bool seems_hung(const struct thread_states *states)
{
    for (size_t i = 0; i < states->threads.count; i++) {
        const struct seen_thread *thread = &states->threads.items[i];
        if (is_long_wait(thread) && (is_lock_wait(thread->wait.kind) ||
                                     (is_main(states, thread) && thread->wait.kind < WAIT_SLEEP)))
            return true;
    }
    return false;
}

static void tell_of_threads(const struct inquiry *inquiry, const struct wait_graph *graph,
                            const struct seen_thread *waiter, const char *runner)
{
    if (!has_room_for_sentence(inquiry) || (!waiter && !runner))
        return;
    tell(inquiry, graph->states.has_tables ? " No deadlock was found, and" : " Near the end,");
    bool runner_tells_more = !waiter || rank_of(&graph->states, waiter) > RANK_MAIN;
    if (runner && runner_tells_more)
        tell(inquiry, " %s.", runner);
    else
        tell(inquiry, " after %s thread %s%s%s.", spelled_duration(inquiry, waiter->waited_ns),
             told_wait(inquiry->section, graph, waiter), runner ? "; " : "", runner ? runner : "");
}

static void describe_threads(const struct inquiry *inquiry, const struct wait_graph *graph)
{
    const struct thread_states *states = &graph->states;
    const struct segment_header *summary = &states->process->summary;
    waiter_list waiters = choose_waiters(states, inquiry->verdict->cause == CAUSE_NONE);
    const char *runner = cite_runners(inquiry, states);
    inquiry->verdict->has_runner = runner != NULL;
    tell_of_threads(inquiry, graph, waiters.count ? waiters.items[0] : NULL, runner);
    for (size_t i = 0; i < waiters.count; i++)
        cite_wait(inquiry, states, waiters.items[i],
                  told_wait(inquiry->section, graph, waiters.items[i]));
    /* Who stopped a hung program matters little, but SIGKILL may have other reasons. */
    if (seems_hung(states) && summary->ending == ENDING_SIGNAL && summary->signal != SIGKILL)
        inquiry->verdict->next.count = 0;
    own_up_to_missing_tables(inquiry, states);
    if (runner)
        advise(inquiry, "See where the running threads spent their time with 'tdftrace report "
                        "profile'.");
    if (waiters.count > 0)
        advise(inquiry, "See every thread's wait and stack with 'tdftrace report waits'.");
    free(waiters.items);
}

void mention_waits(const struct inquiry *inquiry)
{
    enum cause cause = inquiry->verdict->cause;
    if (cause != CAUSE_UNKNOWN && cause != CAUSE_NONE)
        return;
    struct wait_graph graph;
    struct deadlock deadlock = {0};
    build_wait_graph(&graph, inquiry->incident->process, &inquiry->scene->census);
    if (cause == CAUSE_NONE && find_deadlock(&graph, &deadlock)) {
        if (!deadlock.doubt || read_departure(inquiry).is_from_handler)
            tell(inquiry, " It %s a deadlock behind: thread %s.",
                 deadlock.doubt ? "may have left" : "left",
                 told_deadlock(inquiry->section, &graph.states, &deadlock));
    } else if (cause == CAUSE_UNKNOWN || read_departure(inquiry).is_from_handler) {
        describe_threads(inquiry, &graph);
    }
    deadlock_free(&deadlock);
    wait_graph_free(&graph);
}
