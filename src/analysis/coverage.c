#include "analysis/coverage.h"

#include "analysis/enablement.h"

static bool has_any_event(const struct census *census, const struct component *component)
{
    for (size_t id = 0; component && id < component->tracepoints.count; id++) {
        if (census_events_of(census, component, id) > 0)
            return true;
    }
    return false;
}

/* Events that are there overrule what the options suggest. */
static unsigned correct_by_events(const struct census *census, const struct question *question,
                                  unsigned doubts)
{
    const struct component *component = process_component(question->process, question->component);
    bool has_events = census_events_of(census, component, question->id) > 0;
    if (has_events || (probe_of(question->component) && has_any_event(census, component)))
        doubts &= ~(unsigned)DOUBT_PROBABLY_OFF;
    /* Without a history, the options are only those of the end. */
    if (has_events && (doubts & DOUBT_OFF) && slice_of(question->process->history).size == 0)
        doubts ^= DOUBT_OFF | DOUBT_SWITCHED;
    const struct process_tally *tally = census_process(census, question->process);
    if (tally->has_level_2 && tally->level_2_since_ns <= question->period.from_ns)
        doubts &= ~(unsigned)DOUBT_OFF_AT_STARTUP;
    return doubts;
}

static bool is_selected(const struct filter *filter, const struct question *question)
{
    const struct module *module = find_module(question->process, question->component);
    if (!filter || !filter->selection || !module || question->id >= module->definitions.count)
        return true;
    struct module_view view = module_view_of(module);
    return selection_includes(slice_of(filter->selection), &view, question->id);
}

/* A period with a start begins at an event that passed, and goes no further than the last one. */
static unsigned doubts_about_filter(const struct filter *filter, const struct question *question)
{
    if (!filter)
        return 0;
    bool omits_threads = filter->threads || (filter->has_tail && filter->tail_is_per_thread);
    bool omits_times = filter->has_tail || filter_limits_time(filter);
    bool matters = (omits_threads && !question->thread) ||
                   (omits_times && question->period.from_ns == INT64_MIN);
    return matters ? DOUBT_NARROWED : 0;
}

static bool may_have_been_suspended(const struct process *process)
{
    /* Options can suspend single threads, which leaves no other sign. */
    struct slice options = slice_of(process->options);
    return process->is_suspended || process->was_suspended || slice_contains(options, "suspend") ||
           slice_contains(options, "resumecount");
}

static unsigned doubts_about_thread(const struct census *census, const struct thread *thread,
                                    int64_t from_ns)
{
    static const struct thread_tally unseen;
    const struct thread_tally *tally =
        thread->index < census->threads.count ? &census->threads.items[thread->index] : &unseen;
    unsigned doubts = 0;
    if (thread->lacks_old_events && (!tally->has_own_events || tally->kept_since_ns > from_ns))
        doubts |= DOUBT_OVERWRITTEN;
    if ((tally->lost_events || tally->gaps) &&
        (tally->is_in_loss || tally->whole_since_ns > from_ns))
        doubts |= DOUBT_LOST;
    return doubts;
}

static unsigned doubts_about_threads(const struct census *census, const struct question *question)
{
    const struct process *process = question->process;
    int64_t from_ns = question->period.from_ns;
    if (question->thread) {
        /* Losses that no thread owns are filed under the id 0, and may be this one's. */
        const struct thread *anyone = process_thread(process, 0);
        return doubts_about_thread(census, question->thread, from_ns) |
               (anyone ? doubts_about_thread(census, anyone, from_ns) & DOUBT_LOST : 0);
    }
    unsigned doubts = process->omissions & OMITS_THREADS ? DOUBT_OVERWRITTEN : 0;
    doubts |= process->omissions & OMITS_ENDED_THREADS ? DOUBT_ENDED_THREADS : 0;
    for (const struct thread *thread = process->threads; thread; thread = thread->hh.next)
        doubts |= doubts_about_thread(census, thread, from_ns);
    return doubts;
}

/* The exception buffer outlives both the threads and the wrapping of their own buffers. */
static unsigned doubts_about_exception_buffer(const struct census *census,
                                              const struct question *question)
{
    const struct process *process = question->process;
    const struct process_tally *tally = census_process(census, process);
    bool is_kept =
        !process->lacks_old_reserved_events ||
        (tally->has_reserved_events && tally->reserved_since_ns <= question->period.from_ns);
    return (doubts_about_threads(census, question) & DOUBT_LOST) |
           (is_kept ? 0 : DOUBT_OVERWRITTEN);
}

static unsigned doubts_about_keeping(const struct census *census, const struct question *question,
                                     unsigned destinations)
{
    bool is_in_threads = destinations & (TDFT_TO_MINIMAL | TDFT_TO_MAXIMAL);
    bool is_reserved = destinations & TDFT_TO_EXCEPTION;
    if (!question->is_of_exception_buffer && !is_reserved)
        return doubts_about_threads(census, question);
    unsigned doubts = doubts_about_exception_buffer(census, question);
    if (doubts && is_in_threads && !question->is_of_exception_buffer)
        return doubts_about_threads(census, question);
    return doubts;
}

static unsigned doubts_about_file(const struct process *process)
{
    return (process->omissions & OMITS_UNSELECTED ? DOUBT_FILTERED : 0U) |
           (process->omissions & OMITS_DAMAGED_PARTS ? DOUBT_DAMAGED : 0U) |
           (process->omissions & OMITS_LAST_EVENTS ? DOUBT_ENDS_EARLY : 0U);
}

unsigned coverage_of(const struct coverage *coverage, const struct question *question)
{
    const struct process *process = question->process;
    struct enablement enablement = {0};
    if (question->component) {
        enablement = enablement_of(process, question->component, question->id, question->period);
        enablement.doubts = correct_by_events(coverage->census, question, enablement.doubts);
        if (!is_selected(coverage->filter, question))
            enablement.doubts |= DOUBT_UNSELECTED;
    }
    if (enablement.doubts & DOUBTS_NEVER_ON)
        return enablement.doubts & DOUBTS_NEVER_ON;
    return enablement.doubts | (may_have_been_suspended(process) ? DOUBT_SUSPENDED : 0U) |
           doubts_about_keeping(coverage->census, question, enablement.destinations) |
           doubts_about_file(process) | doubts_about_filter(coverage->filter, question);
}

unsigned coverage_of_tracepoint(const struct coverage *coverage, const char *component, size_t id)
{
    unsigned doubts = 0;
    unsigned if_nowhere = DOUBT_NOT_LOADED;
    bool is_anywhere = false;
    for (size_t i = 0; i < coverage->model->processes.count; i++) {
        const struct process *process = coverage->model->processes.items[i];
        struct question question = {process, component, id, .period = ALL_TIME};
        unsigned own = coverage_of(coverage, &question);
        if (own & (DOUBT_NOT_LOADED | DOUBT_NOT_PROBED)) {
            if_nowhere = own;
        } else {
            doubts |= own;
            is_anywhere = true;
        }
    }
    return is_anywhere ? doubts : if_nowhere;
}

unsigned coverage_of_trace(const struct coverage *coverage)
{
    unsigned doubts = 0;
    for (size_t i = 0; i < coverage->model->processes.count; i++) {
        struct question question = {coverage->model->processes.items[i], .period = ALL_TIME};
        doubts |= coverage_of(coverage, &question);
    }
    return doubts;
}

unsigned coverage_of_exits(const struct coverage *coverage, struct calls *calls,
                           const struct tracepoint *entry, const struct thread *thread,
                           struct period period)
{
    const struct component *component = entry->component;
    const id_list *exits = calls_exits_of(calls, entry);
    unsigned doubts = exits->count == 0 ? DOUBT_OBSOLETE : 0;
    for (size_t i = 0; i < exits->count; i++) {
        struct question question = {
            component->process, component->name, exits->items[i], thread, period, false};
        doubts |= coverage_of(coverage, &question);
    }
    /* An Entry of level 2 was recorded only if that level was on by then. */
    if (entry->definition->level == 2)
        doubts &= ~(unsigned)DOUBT_OFF_AT_STARTUP;
    return doubts & DOUBTS_OF_COUNT;
}
