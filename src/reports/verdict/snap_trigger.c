#include "reports/verdict/snap_trigger.h"

#include "analysis/trigger_fit.h"
#include "options/option.h"

enum {
    /* From the event to the time in the snap's header, which a busy machine may hold up. */
    LONGEST_DELAY_NS = 250 * NS_PER_MS,
    CLOCK_ERROR_NS = NS_PER_MS
};

struct last_hit {
    struct kept_event kept;
    struct ended_span span;
    struct ended_span coming_span; /* of the event that is about to be fed */
};

static bool is_native_snap(const struct process *process)
{
    return process->summary.kind == SEGMENT_SNAP && !process_is_jvm(process);
}

bool may_have_fired_snap(const struct tracepoint *tracepoint)
{
    const struct process *process = tracepoint->component->process;
    return is_native_snap(process) && slice_contains(slice_of(process->options), "trigger");
}

void last_hits_feed(struct last_hits *hits, const struct event *event)
{
    if (!is_native_snap(event_process(event)))
        return;
    struct last_hit *hit = VECTOR_AT(hits->threads, event_thread(event)->index);
    keep_event(&hit->kept, event);
    hit->span = hit->coming_span;
    hit->coming_span = (struct ended_span){0};
}

void last_hits_close(struct last_hits *hits, const struct call *call, const struct event *exit)
{
    if (!is_native_snap(event_process(exit)))
        return;
    struct last_hit *hit = VECTOR_AT(hits->threads, event_thread(exit)->index);
    hit->coming_span = (struct ended_span){call->name, call_duration_ns(call, exit)};
}

void last_hits_free(struct last_hits *hits)
{
    for (size_t i = 0; i < hits->threads.count; i++)
        kept_event_free(&hits->threads.items[i].kept);
    free(hits->threads.items);
}

static bool came_just_before_snap(const struct event *event)
{
    int64_t delay_ns = elapsed_ns(event->time_ns, event_process(event)->summary.end_ns);
    return delay_ns >= -CLOCK_ERROR_NS && delay_ns <= LONGEST_DELAY_NS;
}

/* The clause's text, or else empty. */
static struct slice find_snap_clause(const struct last_hit *hit)
{
    const struct event *event = &hit->kept.event;
    for (struct slice rules = slice_of(event_process(event)->options); rules.size > 0;) {
        struct option rule = option_from_text(slice_take_line(&rules));
        struct list clauses = list_of(rule.value);
        for (struct clause clause; rule.key == OPTION_TRIGGER && clause_next(&clauses, &clause);) {
            if (clause_fits_event(&clause, ACTION_SNAP, event, &hit->span))
                return clause.text;
        }
    }
    return (struct slice){0};
}

static void tell_of_hit(const struct inquiry *inquiry, const struct last_hit *hit,
                        struct slice clause)
{
    const struct event *event = &hit->kept.event;
    const char *name = tracepoint_name(event->tracepoint);
    const char *message = message_of(inquiry->section, event);
    const char *deed = phrase(inquiry, "reached %s: %s", name, message);
    if (hit->span.name)
        deed = phrase(inquiry, "left %s after %s", hit->span.name,
                      spelled_duration(inquiry, hit->span.duration_ns));
    set_headline(inquiry, "snap from a trigger");
    blame_writer(inquiry, event->writer);
    tell(inquiry, "This snap of %s (pid %u) seems to be from trigger=%.*s, as %s had just %s.",
         process_title(event_process(event)), event_process(event)->summary.pid, (int)clause.size,
         clause.data, the_thread(inquiry, false), deed);
    cite_at_event(inquiry, event,
                  phrase(inquiry, "%s met the trigger at %s: %s",
                         thread_title(inquiry->section, event->writer), name, message));
    advise(inquiry, "See what led to it with 'tdftrace format --indent --thread %s'.",
           inquiry->verdict->thread);
}

bool tell_of_snap_trigger(const struct inquiry *inquiry)
{
    const struct incident *incident = inquiry->incident;
    const struct last_hits *hits = inquiry->last_hits;
    if (!incident->is_snap || incident->origin != ORIGIN_ITS_WRITER)
        return false;
    const struct last_hit *latest = NULL;
    for (size_t i = 0; i < hits->threads.count; i++) {
        const struct last_hit *hit = &hits->threads.items[i];
        const struct event *event = &hit->kept.event;
        if (!event->tracepoint || event_process(event) != incident->process ||
            !came_just_before_snap(event) || find_snap_clause(hit).size == 0)
            continue;
        if (!latest || event->steady_ns > latest->kept.event.steady_ns)
            latest = hit;
    }
    if (latest)
        tell_of_hit(inquiry, latest, find_snap_clause(latest));
    return latest != NULL;
}
