#include "reports/waits/native_waits.h"

#include "layout/ledgers.h"
#include "layout/stack_reference.h"
#include "reports/waits/native_phrases.h"

enum {
    FINDING_LIMIT = 3,
    LEAST_CONTENTION_NS = 1000 * 1000,
    LONG_WAIT_NS = 1000 * 1000 * 1000,
    NOTABLE_PERCENT = 10 /* of the run's length, lost at one place */
};

struct survey {
    struct section *section;
    const struct scene *scene;
    struct wait_sites *sites;
    struct wait_sites lock_sites;
    struct table *waiting;
    size_t stuck_findings;
    uint64_t threads_without_table;
    double longest_run_ns;
    bool has_totals;
    bool has_unplaced;
};

bool can_use_wait_totals(const struct scene *scene, const struct process *process)
{
    const struct filter *filter = scene->coverage.filter;
    if (filter && filter_omits_events(filter))
        return false;
    return process_ledger(process, LEDGER_WAIT_PROCESS, 0) != NULL;
}

static void count(struct survey *survey, enum wait_kind kind, struct named_stack stack,
                  const struct wait_total *sums)
{
    struct wait longest = {wait_kind_name(kind), stack.site ? stack.site : "(unknown)",
                           stack.frames, (double)sums->max_ns};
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
            count(survey, (enum wait_kind)kind, name_site(survey->section, process, site), total);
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

static struct table *add_waiting_table(struct section *section)
{
    static const struct column columns[] = {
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
    struct table *table = add_table(section, "waiting", "Still waiting at the end", columns);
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
    uint64_t waited_ns = (uint64_t)thread->waited_ns;
    count(survey, thread->wait.kind, stack, &(struct wait_total){0, 1, waited_ns, waited_ns});
    survey->waiting = survey->waiting ? survey->waiting : add_waiting_table(section);
    ADD_ROW(survey->waiting, TEXT(sentence(section, "%u", thread->id)), TEXT(thread->name),
            TEXT(wait_kind_name(thread->wait.kind)), NUMBER(waited_ns),
            TEXT(awaited_object(section, process, &thread->wait)),
            TEXT(other ? sentence(section, "%u %s", other->id, other->name) : NULL),
            TEXT(stack.site), FRAMES(stack.frames));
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

static bool has_earlier_waiter(const struct thread_states *states, const struct seen_thread *waiter)
{
    for (const struct seen_thread *other = states->threads.items; other < waiter; other++) {
        if (is_lock_wait(other->wait.kind) && other->wait.lock == waiter->wait.lock)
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
            has_earlier_waiter(states, thread))
            continue;
        survey->stuck_findings++;
        add_finding(section, WORRYING, "After %s, thread %s.%s",
                    spelled(section, UNIT_DURATION, (double)thread->waited_ns),
                    told_wait(section, graph, thread), doing_of_owner(section, graph, thread));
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

static void survey_process(struct survey *survey, const struct process *process)
{
    struct wait_graph graph;
    build_wait_graph(&graph, process, &survey->scene->census);
    survey->has_totals = true;
    survey->threads_without_table += graph.states.threads_without_table;
    count_ledgers(survey, process);
    for (size_t i = 0; i < graph.states.threads.count; i++) {
        if (graph.states.threads.items[i].wait.kind != WAIT_NONE)
            list_waiter(survey, &graph, &graph.states.threads.items[i]);
    }
    struct deadlock deadlock;
    if (!find_deadlock(&graph, &deadlock))
        find_stuck_threads(survey, &graph);
    else if (!is_verdict_on(survey->scene, process))
        add_finding(survey->section, GRAVE, "Threads %s deadlocked: %s.",
                    deadlock.doubt ? "seem" : "are",
                    told_deadlock(survey->section, &graph.states, &deadlock));
    deadlock_free(&deadlock);
    wait_graph_free(&graph);
}

/* A thread that sleeps or waits for work has lost nothing, so only locks make findings. */
static void rank_contention(struct survey *survey)
{
    struct section *section = survey->section;
    struct table *table = add_wait_table(section);
    table->key = "contended";
    table->title = "Where threads waited for locks";
    move_waits_to(table, &survey->lock_sites);
    for (size_t i = 0; i < row_count(table) && i < FINDING_LIMIT; i++) {
        const struct cell *row = row_at(table, i);
        double total_ns = row[WAIT_COLUMN_TOTAL].number;
        bool is_notable = 100 * total_ns >= NOTABLE_PERCENT * survey->longest_run_ns;
        if (total_ns < LEAST_CONTENTION_NS || (i > 0 && !is_notable))
            break;
        add_finding(section, is_notable ? NOTABLE : REMARK,
                    "Threads waited %s in all for a lock in %s: %.0f wait%s, the longest %s.",
                    spelled(section, UNIT_DURATION, total_ns), row[WAIT_COLUMN_SITE].text,
                    row[WAIT_COLUMN_COUNT].number, row[WAIT_COLUMN_COUNT].number == 1 ? "" : "s",
                    spelled(section, UNIT_DURATION, row[WAIT_COLUMN_MAX].number));
    }
}

static void add_notes(const struct survey *survey, const struct event_totals *events)
{
    struct section *section = survey->section;
    if (survey->has_totals)
        add_note(section, "Totals are of the whole run, and include waits that had not ended. "
                          "A call such as read or poll counts if it took 50 us or more.");
    if (events->all)
        add_note(section,
                 "Under a filter, or where a trace lacks the probe's totals, a wait counts "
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

void report_native_waits(struct section *section, const struct scene *scene,
                         const struct event_totals *events, struct wait_sites *sites)
{
    struct survey survey = {.section = section, .scene = scene, .sites = sites};
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        double run_ns = (double)elapsed_ns(process->summary.start_ns, process->summary.end_ns);
        survey.longest_run_ns = fmax(survey.longest_run_ns, run_ns);
        if (can_use_wait_totals(scene, process))
            survey_process(&survey, process);
    }
    for (const struct event_total *total = events->all; total; total = total->hh.next) {
        struct stack_walk walk;
        stack_walk_words(&walk, total->process, total->stack);
        count(&survey, total->kind, name_stack(section, &walk), &total->sums);
    }
    if (!survey.has_totals && !events->all)
        return;
    section->has_data = true;
    rank_contention(&survey);
    add_notes(&survey, events);
}
