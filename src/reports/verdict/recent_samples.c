#include "reports/verdict/recent_samples.h"

#include "analysis/tracepoint_ids.h"

bool is_cpu_sample(const struct tracepoint *tracepoint)
{
    return is_tracepoint(tracepoint, "probe_cpu", CPU_SAMPLE);
}

void recent_samples_feed(struct recent_samples *recent, const struct event *event)
{
    if (event->is_reserved || !is_cpu_sample(event->tracepoint))
        return;
    const struct thread *thread = event_thread(event);
    struct sampled_thread *sampled;
    HASH_FIND_PTR(recent->threads, &thread, sampled);
    if (!sampled) {
        sampled = allocate(1, sizeof *sampled);
        sampled->thread = thread;
        HASH_ADD_PTR(recent->threads, thread, sampled);
    }
    last_events_feed(&sampled->samples, event, RECENT_SAMPLE_LIMIT);
}

void recent_samples_free(struct recent_samples *recent)
{
    struct sampled_thread *sampled = recent->threads;
    HASH_CLEAR(hh, recent->threads);
    while (sampled) {
        struct sampled_thread *next = sampled->hh.next;
        kept_events_free(&sampled->samples.kept);
        free(sampled);
        sampled = next;
    }
}
