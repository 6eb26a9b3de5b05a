#include "reports/waits/native_waits.h"

#include "analysis/enablement.h"
#include "analysis/tracepoint_ids.h"
#include "layout/ledgers.h"
#include "layout/stack_reference.h"
#include "reports/waits/native_phrases.h"
#include "reports/waits/process_columns.h"
#include "reports/waits/wait_filter.h"

enum {
    FINDING_LIMIT = 3,
    LEAST_CONTENTION_NS = 1000 * 1000,
    LONG_WAIT_NS = 1000 * 1000 * 1000,
    NOTABLE_PERCENT = 10 /* of the run's length, lost at one place */
};

struct survey {
    struct section *section;
    const struct scene *scene;
    const struct filter *filter;
    struct wait_sites *sites;
    struct wait_sites lock_sites;
    struct table *waiting;
    size_t stuck_findings;
    uint64_t threads_without_table;
    double longest_run_ns;
    bool has_totals;
    bool has_unplaced;
};

static bool has_wait_ledgers(const struct process *process)
{
    return process_ledger(process, LEDGER_WAIT_PROCESS, 0) != NULL;
}

size_t count_probed_for_waits(const struct model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        count +=
            has_wait_ledgers(process) ||
            !(enablement_of(process, "probe_wait", WAIT_ENDS, ALL_TIME).doubts & DOUBTS_NEVER_ON);
    }
    return count;
}

bool can_use_wait_totals(const struct scene *scene, const struct process *process)
{
    return !filter_omits_events(scene->coverage.filter) && has_wait_ledgers(process);
}

static void count(struct survey *survey, const struct process *process, enum wait_kind kind,
                  struct named_stack stack, const struct wait_total *sums)
{
    struct wait longest = {wait_kind_name(kind), stack.site ? stack.site : "(unknown)",
                           stack.frames, (double)sums->max_ns, process};
    survey->has_unplaced |= !stack.site;
    count_waits(survey->sites, longest, sums->count, (double)sums->total_ns);
    if (is_lock_wait(kind))
        count_waits(&survey->lock_sites, longest, sums->count, (double)sums->total_ns);
}

static void count_totals(struct survey *survey, const struct process *process,
                         const struct wait_total *totals, size_t total_count)
{
    for (const struct wait_total *total = totals; total < totals + total_count; total++) {
        uint64_t kind = total->key >> 32;
        uint64_t site = stack_reference((uint32_t)total->key, 0);
        if (kind > WAIT_NONE && kind < WAIT_KIND_COUNT && total->count > 0)
            count(survey, process, (enum wait_kind)kind, name_site(survey->section, process, site),
                  total);
    }
}

static void count_ledgers(struct survey *survey, const struct process *process)
{
    for (size_t i = 0; i < process->ledgers.count; i++) {
        const struct ledger *ledger = &process->ledgers.items[i];
        const struct process_waits *own = ledger->body;
        if (ledger->kind == LEDGER_WAIT_TOTALS)
            count_totals(survey, process, ledger->body, ledger->size / sizeof(struct wait_total));
        if (ledger->kind == LEDGER_WAIT_PROCESS && ledger->size >= sizeof *own)
            count_totals(survey, process, own->unplaced, WAIT_KIND_COUNT);
    }
}

static struct table *add_waiting_table(struct section *section, bool names_processes)
{
    static const struct column columns[] = {
        PROCESS_COLUMNS,
        {"thread", "Thread", UNIT_TEXT},
        {"thread_name", "Name", UNIT_TEXT},
        {"kind", "Kind", UNIT_TEXT},
        {"waited", "For", UNIT_DURATION},
        {"object", "On", UNIT_TEXT},
        {"behind", "Behind", UNIT_TEXT},
        {"site", "Site", UNIT_TEXT},
        {"frames", "Stack", UNIT_FRAMES},
        {0},
    };
    struct table *table = add_table(section, "waiting", "Still waiting at the end",
                                    names_processes ? columns : columns + PROCESS_COLUMN_COUNT);
    table->shown_rows = 8;
    return table;
}

static void list_waiter(struct survey *survey, const struct wait_graph *graph,
                        const struct seen_thread *thread)
{
    struct section *section = survey->section;
    const struct process *process = graph->states.process;
    const obstacle_list *obstacles = &graph->obstacles[thread->index];
    const struct seen_thread *other = obstacles->count ? obstacles->items[0].thread : NULL;
    struct named_stack stack = name_site(section, process, thread->wait.site);
    uint64_t kept_ns = (uint64_t)wait_in_window(survey->filter, &graph->states, thread);
    count(survey, process, thread->wait.kind, stack, &(struct wait_total){0, 1, kept_ns, kept_ns});
    if (!survey->waiting)
        survey->waiting = add_waiting_table(section, survey->sites->names_processes);
    const struct cell cells[] = {
        TEXT(sentence(section, "%u", thread->id)),
        TEXT(thread->name),
        TEXT(wait_kind_name(thread->wait.kind)),
        NUMBER(thread->waited_ns),
        TEXT(awaited_object(section, process, &thread->wait)),
        TEXT(other ? sentence(section, "%u %s", other->id, other->name) : NULL),
        TEXT(stack.site),
        FRAMES(stack.frames)};
    add_row_of_process(survey->waiting, process, cells);
}

static const char *in_process(const struct survey *survey, const struct process *process)
{
    if (!survey->sites->names_processes)
        return "";
    return sentence(survey->section, " in %s (pid %u)", process_title(process),
                    process->summary.pid);
}

static const char *doing_of_owner(struct section *section, const struct wait_graph *graph,
                                  const struct seen_thread *waiter)
{
    const obstacle_list *obstacles = &graph->obstacles[waiter->index];
    const struct seen_thread *owner = obstacles->count ? obstacles->items[0].thread : NULL;
    if (!owner || owner->has_ended || owner == waiter)
        return "";
    if (owner->wait.kind == WAIT_NONE)
        return " That thread is running, or in a call that the probe does not see.";
    return sentence(section, " Thread %s.", told_wait(section, graph, owner));
}

static bool has_earlier_waiter(const struct filter *filter, const struct thread_states *states,
                               const struct seen_thread *waiter)
{
    for (const struct seen_thread *other = states->threads.items; other < waiter; other++) {
        if (is_lock_wait(other->wait.kind) && other->wait.lock == waiter->wait.lock &&
            keeps_wait(filter, states, other))
            return true;
    }
    return false;
}

static void find_stuck_threads(struct survey *survey, const struct wait_graph *graph)
{
    struct section *section = survey->section;
    const struct thread_states *states = &graph->states;
    for (size_t i = 0; i < states->threads.count && survey->stuck_findings < FINDING_LIMIT; i++) {
        const struct seen_thread *thread = &states->threads.items[i];
        if (!is_lock_wait(thread->wait.kind) || thread->waited_ns < LONG_WAIT_NS ||
            !keeps_wait(survey->filter, states, thread) ||
            has_earlier_waiter(survey->filter, states, thread))
            continue;
        survey->stuck_findings++;
        add_finding(section, WORRYING, "After %s%s, thread %s.%s",
                    spelled(section, UNIT_DURATION, (double)thread->waited_ns),
                    in_process(survey, states->process), told_wait(section, graph, thread),
                    doing_of_owner(section, graph, thread));
    }
}

static bool is_verdict_on(const struct scene *scene, const struct process *process)
{
    for (size_t i = 0; scene->verdicts && i < scene->verdicts->verdicts.count; i++) {
        const struct verdict *verdict = &scene->verdicts->verdicts.items[i];
        if (verdict->incident->process == process && verdict->cause == CAUSE_DEADLOCK)
            return true;
    }
    return false;
}

/* It must have closed by the end of the window, and hold a thread that was asked for. */
static bool keeps_deadlock(const struct filter *filter, const struct thread_states *states,
                           const struct deadlock *deadlock)
{
    bool has_chosen = false;
    for (size_t i = 0; i < deadlock->steps.count; i++) {
        const struct seen_thread *waiter = deadlock->steps.items[i].waiter;
        if (wait_in_window(filter, states, waiter) < 0)
            return false;
        has_chosen |= keeps_wait(filter, states, waiter);
    }
    return has_chosen;
}

static void survey_process(struct survey *survey, const struct process *process)
{
    struct wait_graph graph;
    build_wait_graph(&graph, process, &survey->scene->census);
    survey->threads_without_table += graph.states.threads_without_table;
    if (can_use_wait_totals(survey->scene, process)) {
        survey->has_totals = true;
        count_ledgers(survey, process);
    }
    for (size_t i = 0; i < graph.states.threads.count; i++) {
        if (keeps_wait(survey->filter, &graph.states, &graph.states.threads.items[i]))
            list_waiter(survey, &graph, &graph.states.threads.items[i]);
    }
    struct deadlock deadlock;
    if (!find_deadlock(&graph, &deadlock) ||
        !keeps_deadlock(survey->filter, &graph.states, &deadlock))
        find_stuck_threads(survey, &graph);
    else if (!is_verdict_on(survey->scene, process))
        add_finding(survey->section, GRAVE, "Threads%s %s deadlocked: %s.",
                    in_process(survey, process), deadlock.doubt ? "seem" : "are",
                    told_deadlock(survey->section, &graph.states, &deadlock));
    deadlock_free(&deadlock);
    wait_graph_free(&graph);
}

/* A thread that sleeps or waits for work has lost nothing, so only locks make findings. */
static void rank_contention(struct survey *survey)
{
    struct section *section = survey->section;
    struct table *table = move_waits_to_table(section, &survey->lock_sites);
    table->key = "contended";
    table->title = "Where threads waited for locks";
    for (size_t i = 0; i < row_count(table) && i < FINDING_LIMIT; i++) {
        const struct cell *row = row_past_process(table, i);
        double total_ns = row[WAIT_COLUMN_TOTAL].number;
        bool is_notable = 100 * total_ns >= NOTABLE_PERCENT * survey->longest_run_ns;
        if (total_ns < LEAST_CONTENTION_NS || (i > 0 && !is_notable))
            break;
        add_finding(section, is_notable ? NOTABLE : REMARK,
                    "Threads%s waited %s in all for a lock in %s: %.0f wait%s, the longest %s.",
                    of_process_in_row(table, i), spelled(section, UNIT_DURATION, total_ns),
                    row[WAIT_COLUMN_SITE].text, row[WAIT_COLUMN_COUNT].number,
                    row[WAIT_COLUMN_COUNT].number == 1 ? "" : "s",
                    spelled(section, UNIT_DURATION, row[WAIT_COLUMN_MAX].number));
    }
}

static void add_notes(const struct survey *survey, const struct event_totals *events)
{
    struct section *section = survey->section;
    if (survey->has_totals)
        add_note(section, "Totals are of the whole run, and include waits that had not ended. "
                          "A call such as read or poll counts if it took 50 us or more.");
    if (filter_limits_time(survey->filter))
        add_note(section, "Totals count the part of each wait that is inside the window.");
    if (events->all || filter_omits_events(survey->filter))
        add_note(
            section,
            "Under a filter, or where a trace lacks the probe's totals, a finished wait counts "
            "only if the event of its end is there.");
    if (survey->has_unplaced)
        add_note(section, "The recorder had no room for some stacks, so their site is unknown. "
                          "A larger ring= would keep them.");
    if (survey->threads_without_table > 0)
        add_note(section,
                 "The recorder had no room for the tables of %ju threads, so their locks and "
                 "unfinished waits are unknown. A larger ring= would keep them.",
                 (uintmax_t)survey->threads_without_table);
}

/* Wrappers start first, and would push the program's own threads out of the shown rows. */
static int by_latest_start(const void *left, const void *right)
{
    const struct process *a = *(const struct process *const *)left;
    const struct process *b = *(const struct process *const *)right;
    int order = COMPARE(b->summary.start_ns, a->summary.start_ns);
    return order ? order : COMPARE(a->index, b->index);
}

void report_native_waits(struct section *section, const struct scene *scene,
                         const struct event_totals *events, struct wait_sites *sites)
{
    struct survey survey = {.section = section,
                            .scene = scene,
                            .filter = scene->coverage.filter,
                            .sites = sites,
                            .lock_sites.names_processes = sites->names_processes};
    size_t process_count = scene->model->processes.count;
    const struct process **processes = allocate(process_count + 1, sizeof(struct process *));
    for (size_t i = 0; i < process_count; i++)
        processes[i] = scene->model->processes.items[i];
    qsort((void *)processes, process_count, sizeof(struct process *), by_latest_start);
    for (size_t i = 0; i < process_count; i++) {
        const struct process *process = processes[i];
        survey.longest_run_ns =
            fmax(survey.longest_run_ns, (double)run_in_window(survey.filter, process));
        if (has_wait_ledgers(process))
            survey_process(&survey, process);
    }
    free((void *)processes);
    for (const struct event_total *total = events->all; total; total = total->hh.next) {
        struct stack_walk walk;
        stack_walk_words(&walk, total->process, total->stack);
        count(&survey, total->process, total->kind, name_stack(section, &walk), &total->sums);
    }
    if (!survey.has_totals && !survey.waiting && !events->all)
        return;
    section->has_data = true;
    rank_contention(&survey);
    add_notes(&survey, events);
}
