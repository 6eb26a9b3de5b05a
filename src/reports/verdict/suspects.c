#include "reports/verdict/suspects.h"

#include "analysis/shells.h"
#include "reports/verdict/native_hang.h"

enum {
    SUSPECT_LIMIT = 3
};

/* Later ones weigh more. */
enum suspicion {
    SUSPICION_NONE,
    SUSPICION_ATTENDS,    /* it only waits for a child */
    SUSPICION_VANISHED,   /* it has no ending, as many have after _exit */
    SUSPICION_UNFINISHED, /* it still runs, or was stopped in a wait */
    SUSPICION_SPINS,
    SUSPICION_HUNG
};

struct candidate {
    const struct inquiry *inquiry;
    enum suspicion suspicion;
};

static bool is_unexplained(const struct inquiry *inquiry)
{
    return inquiry->incident->process && !inquiry->incident->life->is_jvm &&
           inquiry->verdict->cause == CAUSE_UNKNOWN;
}

static int by_pid(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

typedef VECTOR(uint32_t) pid_list;

/* Sorted. The caller frees the items. */
static pid_list parents_of_unfinished(const struct inquiry *inquiries, size_t count)
{
    pid_list parents = {0};
    for (size_t i = 0; i < count; i++) {
        const struct life *life = inquiries[i].incident->life;
        enum cause cause = inquiries[i].verdict->cause;
        /* Only the program that was forked knows its parent, and not those after an exec. */
        if (life->processes.count > 0 && (cause == CAUSE_UNKNOWN || cause == CAUSE_DEADLOCK))
            *VECTOR_PUSH(parents) = life->processes.items[0]->summary.parent_pid;
    }
    VECTOR_SORT(parents, by_pid);
    return parents;
}

/* A shell also waits for its child by reading its output, or until SIGCHLD comes. */
static bool is_wait_for_child(enum wait_kind kind, bool has_child)
{
    return kind == WAIT_CHILD ||
           (has_child && (kind == WAIT_SIGNAL || kind == WAIT_READ || kind == WAIT_POLL));
}

static enum suspicion suspicion_of(const struct inquiry *inquiry,
                                   const struct thread_states *states, bool has_child)
{
    if (seems_hung(states))
        return SUSPICION_HUNG;
    if (inquiry->verdict->has_runner)
        return SUSPICION_SPINS;
    size_t living = 0;
    size_t waiting = 0;
    size_t attending = 0;
    for (size_t i = 0; i < states->threads.count; i++) {
        const struct seen_thread *thread = &states->threads.items[i];
        living += !thread->has_ended;
        waiting += thread->wait.kind != WAIT_NONE;
        attending += is_wait_for_child(thread->wait.kind, has_child);
    }
    if (states->has_tables ? attending > 0 && attending == living : has_child)
        return SUSPICION_ATTENDS;
    bool still_runs = states->process->is_live || inquiry->incident->is_snap;
    if (still_runs || waiting > 0)
        return SUSPICION_UNFINISHED;
    return inquiry->verdict->signal ? SUSPICION_NONE : SUSPICION_VANISHED;
}

static struct candidate weigh(const struct inquiry *inquiry, const pid_list *parents)
{
    const struct process *process = inquiry->incident->process;
    uint32_t pid = process->summary.pid;
    bool has_child =
        is_shell(process) ||
        (parents->count > 0 && bsearch(&pid, parents->items, parents->count, sizeof pid, by_pid));
    struct thread_states states;
    read_thread_states(&states, process, &inquiry->scene->census);
    struct candidate candidate = {inquiry, suspicion_of(inquiry, &states, has_child)};
    thread_states_free(&states);
    return candidate;
}

/* Among equals, the one that started last is the furthest from the wrappers. */
static int by_suspicion(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    const struct incident *first = a->inquiry->incident;
    const struct incident *second = b->inquiry->incident;
    int order = COMPARE(b->suspicion, a->suspicion);
    order = order ? order
                  : COMPARE(second->process->summary.start_ns, first->process->summary.start_ns);
    return order ? order : COMPARE(first->index, second->index);
}

static size_t count_from(const struct candidate *candidates, size_t count, enum suspicion least)
{
    size_t found = 0;
    while (found < count && candidates[found].suspicion >= least)
        found++;
    return found;
}

static size_t count_chosen(const struct candidate *candidates, size_t count, bool has_fault)
{
    size_t chosen = count_from(candidates, count, has_fault ? SUSPICION_HUNG : SUSPICION_VANISHED);
    /* Where many have vanished, no few of them stand out. */
    if (chosen > SUSPECT_LIMIT && !has_fault)
        chosen = count_from(candidates, count, SUSPICION_UNFINISHED);
    /* The child that it waits for may be one that could not be probed. */
    if (chosen == 0 && !has_fault && count > 0 && candidates[0].suspicion == SUSPICION_ATTENDS)
        return 1;
    return chosen < SUSPECT_LIMIT ? chosen : SUSPECT_LIMIT;
}

void choose_suspects(const struct inquiry *inquiries, size_t count)
{
    if (count < 2)
        return;
    pid_list parents = parents_of_unfinished(inquiries, count);
    VECTOR(struct candidate) candidates = {0};
    bool has_fault = false;
    for (size_t i = 0; i < count; i++) {
        has_fault |= cause_is_fault(inquiries[i].verdict->cause);
        if (is_unexplained(&inquiries[i]))
            *VECTOR_PUSH(candidates) = weigh(&inquiries[i], &parents);
    }
    VECTOR_SORT(candidates, by_suspicion);
    size_t chosen = count_chosen(candidates.items, candidates.count, has_fault);
    for (size_t i = 0; i < chosen && i < candidates.count; i++) {
        const struct inquiry *inquiry = candidates.items[i].inquiry;
        inquiry->verdict->suspect_rank = i + 1;
        set_headline(inquiry, "%s: %s", process_title(inquiry->incident->process),
                     inquiry->verdict->headline);
    }
    free(candidates.items);
    free(parents.items);
}
