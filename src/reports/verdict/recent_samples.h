/* The last cpu samples of each thread of a native process. */
#ifndef TDFT_REPORTS_VERDICT_RECENT_SAMPLES_H
#define TDFT_REPORTS_VERDICT_RECENT_SAMPLES_H

#include "model/last_events.h"

enum {
    RECENT_SAMPLE_LIMIT = 32
};

struct sampled_thread {
    const struct thread *thread;
    struct last_events samples;
    UT_hash_handle hh;
};

/* A zeroed one is empty. */
struct recent_samples {
    struct sampled_thread *threads; /* a hash table */
};

bool is_cpu_sample(const struct tracepoint *tracepoint);

/* It passes over other events. */
void recent_samples_feed(struct recent_samples *recent, const struct event *event);
void recent_samples_free(struct recent_samples *recent);

#endif
