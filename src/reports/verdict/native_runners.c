#include "reports/verdict/native_runners.h"

#include "reports/waits/native_phrases.h"

enum {
    CITED_RUNNER_LIMIT = 4,
    FEWEST_SAMPLES = 8,
    RECENT_MS = 2000,
    LONGEST_SILENCE_MS = 500 /* a busy machine keeps a thread from running */
};

static bool is_idle(const struct thread_states *states, const struct thread *thread)
{
    for (size_t i = 0; i < states->threads.count; i++) {
        const struct seen_thread *seen = &states->threads.items[i];
        if (seen->id == thread->id && (seen->has_ended || seen->wait.kind != WAIT_NONE))
            return true;
    }
    return false;
}

static bool is_within_ms_of_end(const struct event *event, int64_t most_ms)
{
    return elapsed_ns(event->time_ns, event_process(event)->summary.end_ns) <= most_ms * NS_PER_MS;
}

static const char *site_of(const struct inquiry *inquiry, const struct event *sample)
{
    struct arguments arguments;
    struct stack_walk walk;
    event_decode(sample, &arguments);
    stack_walk_start(&walk, sample, &arguments);
    return name_stack(inquiry->section, &walk).site;
}

/* Null if it has too few recent samples. */
static const char *told_running(const struct inquiry *inquiry, const struct sampled_thread *sampled)
{
    const char *sites[RECENT_SAMPLE_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < sampled->samples.kept.count; i++) {
        const struct event *sample = &sampled->samples.kept.items[i].event;
        const char *site = is_within_ms_of_end(sample, RECENT_MS) ? site_of(inquiry, sample) : NULL;
        if (site)
            sites[count++] = site;
    }
    if (count < FEWEST_SAMPLES)
        return NULL;
    const char *commonest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        for (size_t j = i; j < count; j++)
            same += strcmp(sites[i], sites[j]) == 0;
        if (same > most) {
            most = same;
            commonest = sites[i];
        }
    }
    return phrase(inquiry, "was running in %s in %zu of its last %zu samples", commonest, most,
                  count);
}

const char *cite_runners(const struct inquiry *inquiry, const struct thread_states *states)
{
    const char *first = NULL;
    size_t cited = 0;
    for (const struct sampled_thread *sampled = inquiry->native_story->samples.threads;
         sampled && cited < CITED_RUNNER_LIMIT; sampled = sampled->hh.next) {
        const struct event *last = last_events_newest(&sampled->samples);
        if (event_process(last) != states->process || is_idle(states, sampled->thread) ||
            !is_within_ms_of_end(last, LONGEST_SILENCE_MS))
            continue;
        const char *running = told_running(inquiry, sampled);
        if (!running)
            continue;
        const char *text =
            phrase(inquiry, "thread %s %s", thread_title(inquiry->section, last->writer), running);
        cite_at_event(inquiry, last, text);
        if (cited++ == 0)
            first = text;
    }
    return first;
}
