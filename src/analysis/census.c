#include "analysis/census.h"

#include <signal.h>

static inline void count(struct tally *tally, const struct event *event)
{
    if (tally->events++ == 0)
        tally->first_ns = event->time_ns;
    tally->last_ns = event->time_ns;
    tally->bytes += event->stored_size;
}

void census_feed(struct census *census, const struct event *event)
{
    struct thread_tally *thread = VECTOR_AT(census->threads, event_thread(event)->index);
    if (!thread->writer || event->writer->text[0])
        thread->writer = event->writer;
    if (!event->tracepoint) {
        thread->lost_events += event->lost.events;
        census->lost_events += event->lost.events;
        thread->gaps += event->lost.events == 0;
        census->gaps += event->lost.events == 0;
        return;
    }
    struct tracepoint_tally *tracepoint = VECTOR_AT(census->tracepoints, event->tracepoint->index);
    tracepoint->tracepoint = event->tracepoint;
    count(&tracepoint->tally, event);
    count(&thread->tally, event);
    count(&census->total, event);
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
    free(census->threads.items);
    free(census->tracepoints.items);
    *census = (struct census){0};
}

void put_ending(struct sink *out, const struct process *process)
{
    const struct segment_header *summary = &process->summary;
    const char *signal_name = summary->signal < NSIG ? sigabbrev_np((int)summary->signal) : NULL;
    if (summary->ending == ENDING_CLEAN)
        sink_text(out, "cleanly");
    else if (summary->ending == ENDING_ASSERTION)
        sink_text(out, "by a failed assertion");
    else if (summary->ending == ENDING_SIGNAL && signal_name)
        sink_printf(out, "by signal %u (SIG%s)", summary->signal, signal_name);
    else if (summary->ending == ENDING_SIGNAL)
        sink_printf(out, "by signal %u", summary->signal);
    else if (process->is_live)
        sink_text(out, "not yet; it is still running");
    else if (process_is_openj9(process))
        sink_text(out, "unknown (OpenJ9's traces do not say)");
    else if (summary->kind == SEGMENT_SNAP)
        sink_text(out, "unknown (it was running when this snap was taken)");
    else
        sink_text(out, "unknown (killed, crashed, or left by _exit or exec)");
}
