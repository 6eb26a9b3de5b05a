#include "analysis/census.h"

static inline void count(struct tally *tally, const struct event *event)
{
    tally->last = (struct event_times){event->time_ns, event->steady_ns};
    if (tally->events++ == 0)
        tally->first = tally->last;
    tally->bytes += event->stored_size;
}

static void count_loss(struct census *census, struct thread_tally *thread, const struct event *loss)
{
    thread->lost_events += loss->lost.events;
    census->lost_events += loss->lost.events;
    thread->gaps += loss->lost.events == 0;
    census->gaps += loss->lost.events == 0;
    thread->is_in_loss = true;
}

static void note_reserved(struct census *census, const struct event *event)
{
    struct process_tally *process = VECTOR_AT(census->processes, event_process(event)->index);
    if (!process->has_reserved_events)
        process->reserved_since_ns = event->steady_ns;
    process->has_reserved_events = true;
}

static void note_level(struct census *census, const struct event *event)
{
    const struct tdft_definition *definition = event->tracepoint->definition;
    struct process_tally *process = VECTOR_AT(census->processes, event_process(event)->index);
    /* The exception buffer has a rule of its own, whatever the level. */
    if (!process->has_level_2 && definition && definition->level == 2 && !event->is_reserved) {
        process->has_level_2 = true;
        process->level_2_since_ns = event->steady_ns;
    }
}

static inline void note_window(struct census *census, struct thread_tally *thread,
                               const struct event *event)
{
    if (event->is_reserved) {
        note_reserved(census, event);
        return;
    }
    if (!thread->has_own_events)
        thread->kept_since_ns = event->steady_ns;
    if (thread->is_in_loss)
        thread->whole_since_ns = event->steady_ns;
    thread->has_own_events = true;
    thread->is_in_loss = false;
}

static inline void watch_clock(struct clock_steps *steps, struct thread_tally *thread,
                               const struct event *event)
{
    if (thread->tally.events > 0 && thread->wall_offset_ns == wall_offset_of(event) &&
        thread->steps_noticed == steps->found.count)
        return;
    thread->wall_offset_ns = wall_offset_of(event);
    if (clock_steps_feed(steps, event))
        thread->steps_noticed = steps->found.count;
}

void census_feed_copy(struct census *census, const struct event *event)
{
    note_window(census, VECTOR_AT(census->threads, event_thread(event)->index), event);
}

void census_feed(struct census *census, const struct event *event)
{
    struct thread_tally *thread = VECTOR_AT(census->threads, event_thread(event)->index);
    if (!thread->writer || event->writer->text[0])
        thread->writer = event->writer;
    if (!event->tracepoint) {
        count_loss(census, thread, event);
        return;
    }
    watch_clock(&census->steps, thread, event);
    note_window(census, thread, event);
    struct tracepoint_tally *tracepoint = VECTOR_AT(census->tracepoints, event->tracepoint->index);
    if (!tracepoint->tracepoint)
        note_level(census, event);
    tracepoint->tracepoint = event->tracepoint;
    count(&tracepoint->tally, event);
    count(&thread->tally, event);
    count(&census->total, event);
    VECTOR_AT(census->processes, event_process(event)->index)->last_ns = event->steady_ns;
}

const struct process_tally *census_process(const struct census *census,
                                           const struct process *process)
{
    static const struct process_tally unseen;
    return process->index < census->processes.count ? &census->processes.items[process->index]
                                                    : &unseen;
}

int64_t census_process_end(const struct census *census, const struct process *process,
                           const struct filter *filter)
{
    int64_t last_ns = census_process(census, process)->last_ns;
    if (process->summary.end_ns == 0 || (filter && filter_limits_time(filter)))
        return last_ns;
    /* The end has only a wall time, so it is placed by its distance from the last event's. */
    for (const struct thread *thread = process->threads; thread; thread = thread->hh.next) {
        if (thread->index >= census->threads.count)
            continue;
        const struct tally *tally = &census->threads.items[thread->index].tally;
        int64_t later_ns = elapsed_ns(tally->last.time_ns, process->summary.end_ns);
        if (tally->events > 0 && tally->last.steady_ns == last_ns && later_ns > 0)
            return shifted_ns(last_ns, later_ns);
    }
    return last_ns;
}

uint64_t census_events_of(const struct census *census, const struct component *component, size_t id)
{
    const struct tracepoint *tracepoint =
        component && id < component->tracepoints.count ? component->tracepoints.items[id] : NULL;
    bool is_counted = tracepoint && tracepoint->index < census->tracepoints.count;
    return is_counted ? census->tracepoints.items[tracepoint->index].tally.events : 0;
}

void census_take(struct census *census, struct trace *trace, const struct filter *filter)
{
    struct cursor *cursor = cursor_open(trace, filter);
    for (const struct event *event; (event = cursor_next(cursor));)
        census_feed(census, event);
    cursor_close(cursor);
}

void census_free(struct census *census)
{
    clock_steps_free(&census->steps);
    free(census->processes.items);
    free(census->threads.items);
    free(census->tracepoints.items);
    *census = (struct census){0};
}
