#include "reports/verdict/last_steps.h"

#include "analysis/images.h"
#include "model/last_events.h"
#include "reports/common/open_functions.h"

enum {
    EVENTS_SHOWN = 3,
    CALLS_SHOWN = 4,
    THREADS_SHOWN = 8,
    THREADS_OF_INTEREST = 5
};

struct thread_steps {
    kept_events entries; /* by depth */
    struct last_events recent;
};

/* The probes' events are many, and the stack already says what they would. */
bool is_step(const struct tracepoint *tracepoint)
{
    const struct process *process = tracepoint->component->process;
    return process->summary.ending != ENDING_CLEAN && !process_is_from_openj9(process) &&
           !slice_starts_with(slice_of(tracepoint->component->name), "probe_");
}

void last_steps_feed(struct last_steps *steps, const struct event *event)
{
    if (event->is_reserved || !is_step(event->tracepoint))
        return;
    struct thread_steps *thread = VECTOR_AT(steps->threads, event_thread(event)->index);
    last_events_feed(&thread->recent, event, EVENTS_SHOWN);
}

void last_steps_open(struct last_steps *steps, const struct call *call, const struct event *entry)
{
    if (!is_step(entry->tracepoint))
        return;
    struct thread_steps *thread = VECTOR_AT(steps->threads, event_thread(entry)->index);
    keep_event(VECTOR_AT(thread->entries, call->depth), entry);
}

static bool is_cited(const struct verdict *verdict, const struct event *event, const char *message)
{
    for (size_t i = 0; i < verdict->evidence.count; i++) {
        const struct evidence *evidence = &verdict->evidence.items[i];
        if (evidence->time_ns == event->time_ns && strstr(evidence->text, message))
            return true;
    }
    return false;
}

static void cite_step(const struct inquiry *inquiry, const struct event *event, const char *what)
{
    const char *message = message_of(inquiry->section, event);
    if (is_cited(inquiry->verdict, event, message))
        return;
    cite_at_event(inquiry, event,
                  phrase(inquiry, "%s %s %s: %s", thread_title(inquiry->section, event->writer),
                         what, tracepoint_name(event->tracepoint), message));
}

static void cite_open_calls(const struct inquiry *inquiry, const struct thread *thread,
                            const struct thread_steps *steps)
{
    const struct scene *scene = inquiry->scene;
    size_t count;
    const struct call *open = calls_still_open(scene->calls, thread, &count);
    size_t shown = 0;
    for (size_t depth = count; depth-- > 0 && shown < CALLS_SHOWN;) {
        const struct call *call = &open[depth];
        if (!is_step(call->entry))
            continue;
        unsigned doubts = coverage_of_exits(&scene->coverage, scene->calls, call->entry, thread,
                                            (struct period){call->start_ns, INT64_MAX});
        if (doubts & DOUBTS_NOT_ALWAYS_ON)
            continue;
        cite_step(inquiry, &steps->entries.items[depth].event,
                  doubts ? "may still be in" : "is still in");
        shown++;
    }
}

/* Wrapping takes the Entries of the outer calls first. */
static void cite_open_functions(const struct inquiry *inquiry, const struct thread *thread,
                                const struct thread_steps *steps)
{
    const char *functions = spelled_open_functions(inquiry->section, thread);
    const struct event *last = last_events_newest(&steps->recent);
    if (!functions || !last)
        return;
    cite_at_event(inquiry, last,
                  phrase(inquiry, "%s is in these traced functions, innermost first: %s",
                         thread_title(inquiry->section, last->writer), functions));
}

static void cite_recent(const struct inquiry *inquiry, const struct thread_steps *steps)
{
    size_t count = steps->recent.kept.count;
    for (size_t i = 0; i < count; i++)
        cite_step(inquiry, last_events_at(&steps->recent, i),
                  i + 1 == count ? "last traced" : "traced");
}

struct interest {
    const struct thread *thread;
    bool is_in_method; /* of Java, which the user chose to trace */
    int64_t last_ns;
};

static int by_interest(const void *left, const void *right)
{
    const struct interest *a = left;
    const struct interest *b = right;
    int order = COMPARE(b->is_in_method, a->is_in_method);
    order = order ? order : COMPARE(b->last_ns, a->last_ns);
    return order ? order : COMPARE(a->thread->index, b->thread->index);
}

static bool is_in_method(const struct inquiry *inquiry, const struct thread *thread)
{
    size_t count;
    const struct call *open = calls_still_open(inquiry->scene->calls, thread, &count);
    for (size_t depth = 0; depth < count; depth++) {
        if (strcmp(open[depth].entry->component->name, "mt") == 0)
            return true;
    }
    return false;
}

void involve_last_active_threads(const struct inquiry *inquiry)
{
    VECTOR(struct interest) threads = {0};
    for (const struct trail *trail = inquiry->story->trails; trail; trail = trail->hh.next) {
        bool has_ended = trail->latest[ROLE_THREAD_ENDED].at.place == trail->last.place;
        if (!has_ended)
            *VECTOR_PUSH(threads) = (struct interest){
                trail->thread, is_in_method(inquiry, trail->thread), trail->last.time_ns};
    }
    VECTOR_SORT(threads, by_interest);
    for (size_t i = 0; i < threads.count && i < THREADS_OF_INTEREST; i++)
        involve_thread(inquiry, threads.items[i].thread);
    free(threads.items);
}

/* A static runtime has its own record of the thread. */
static const struct thread *with_tracepoints(const struct inquiry *inquiry,
                                             const struct thread *thread)
{
    const struct incident *incident = inquiry->incident;
    const struct process *last =
        incident->life->processes.items[incident->life->processes.count - 1];
    const struct thread *same =
        is_recorded_beside(last, incident->process) ? process_thread(last, thread->id) : NULL;
    return same ? same : thread;
}

/* A kill from outside involves no thread, yet where they all were is the next question. */
static void cite_all_open_functions(const struct inquiry *inquiry, const struct last_steps *steps)
{
    const struct process *process = inquiry->incident->process;
    size_t limit = inquiry->verdict->evidence.count + THREADS_SHOWN;
    for (const struct thread *thread = process ? process->threads : NULL;
         thread && inquiry->verdict->evidence.count < limit; thread = thread->hh.next) {
        if (thread->index < steps->threads.count)
            cite_open_functions(inquiry, thread, &steps->threads.items[thread->index]);
    }
}

void cite_last_steps(const struct inquiry *inquiry, const struct last_steps *steps)
{
    const struct verdict *verdict = inquiry->verdict;
    if (verdict->involved.count == 0)
        cite_all_open_functions(inquiry, steps);
    for (size_t i = 0; i < verdict->involved.count && i < THREADS_SHOWN; i++) {
        const struct thread *thread = with_tracepoints(inquiry, verdict->involved.items[i]);
        if (thread->index >= steps->threads.count)
            continue;
        cite_open_functions(inquiry, thread, &steps->threads.items[thread->index]);
        cite_open_calls(inquiry, thread, &steps->threads.items[thread->index]);
        cite_recent(inquiry, &steps->threads.items[thread->index]);
    }
}

void last_steps_free(struct last_steps *steps)
{
    for (size_t i = 0; i < steps->threads.count; i++) {
        struct thread_steps *thread = &steps->threads.items[i];
        kept_events_free(&thread->entries);
        kept_events_free(&thread->recent.kept);
    }
    free(steps->threads.items);
}
