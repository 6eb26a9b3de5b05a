#include "reports/waits/wait_filter.h"

#include "analysis/tracepoint_ids.h"

/* Both ends become distances from `end_ns`, so that limits on different clocks can be combined. */
static void narrow(struct period *kept, struct time_limits limits, int64_t end_ns)
{
    if (limits.has_from && elapsed_ns(end_ns, limits.from_ns) > kept->from_ns)
        kept->from_ns = elapsed_ns(end_ns, limits.from_ns);
    if (limits.has_to && elapsed_ns(end_ns, limits.to_ns) < kept->to_ns)
        kept->to_ns = elapsed_ns(end_ns, limits.to_ns);
}

int64_t length_in_window(const struct filter *filter, struct event_times end, int64_t length_ns)
{
    struct period kept = {length_ns > 0 ? -length_ns : 0, 0};
    narrow(&kept, filter->wall, end.time_ns);
    narrow(&kept, filter->steady, end.steady_ns);
    return kept.from_ns <= kept.to_ns ? kept.to_ns - kept.from_ns : -1;
}

int64_t run_in_window(const struct filter *filter, const struct process *process)
{
    int64_t end_ns = process->summary.end_ns;
    struct event_times end = {end_ns, elapsed_ns(process->start_offset_ns, end_ns)};
    return length_in_window(filter, end, elapsed_ns(process->summary.start_ns, end_ns));
}

int64_t wait_in_window(const struct filter *filter, const struct thread_states *states,
                       const struct seen_thread *thread)
{
    int64_t stored_ns = shifted_ns(thread->wait.since_ns, thread->waited_ns);
    struct event_times end = {shifted_ns(stored_ns, states->offset_ns),
                              shifted_ns(stored_ns, states->process->clock->base_ns)};
    return length_in_window(filter, end, thread->waited_ns);
}

/* An unfinished wait goes with the event that would have ended it. */
static bool is_selected(const struct filter *filter, const struct process *process,
                        enum wait_kind kind)
{
    const struct component *probe = process_component(process, "probe_wait");
    if (!filter->selection || !probe)
        return !filter->selection;
    struct module_view view = component_view(probe);
    return selection_includes(slice_of(filter->selection), &view,
                              kind < WAIT_SLEEP ? WAIT_ENDS : WAIT_CALL_RETURNS);
}

bool keeps_wait(const struct filter *filter, const struct thread_states *states,
                const struct seen_thread *thread)
{
    return thread->wait.kind != WAIT_NONE && wait_in_window(filter, states, thread) >= 0 &&
           filter_keeps_thread(filter, thread->id, thread->name) &&
           is_selected(filter, states->process, thread->wait.kind);
}
