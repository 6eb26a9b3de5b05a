/* Stack samples, each a run of events on one thread, gathered into a call tree. */
#ifndef TDFT_ANALYSIS_SAMPLES_H
#define TDFT_ANALYSIS_SAMPLES_H

#include "analysis/call_tree.h"
#include "analysis/sampled_methods.h"
#include "analysis/watch.h"

extern const struct watch sample_watches[];

/* One frame stands for each run of those in the probes, the runtime and what it calls in libc. */
#define OWN_CODE_NAME "[tdftrace itself]"

typedef VECTOR(const char *) frame_names;

struct open_sample {
    frame_names frames; /* innermost first */
    const struct thread *thread;
    int64_t steady_ns;
    bool is_whole; /* its first event had the stack, so those of its callers add nothing */
    bool has_samples;
};

struct unsampled_key {
    const struct process *process;
    uint64_t thread_id; /* 0 for the rest of the process */
    const char *reason;
};

/* CPU time that the cpu probe says it has no samples for. */
struct unsampled_time {
    struct unsampled_key key;
    double ns;
};

/* A zeroed one is empty. */
struct samples {
    /* May be null. It sees each sample once that is whole; see also settled_name. */
    void (*observe)(void *context, const struct open_sample *sample);
    void *context;
    struct call_tree tree;
    VECTOR(const struct watch *) watches; /* by tracepoint */
    uint64_t count;
    size_t thread_count;
    size_t deepest;
    uint64_t strays;                 /* frames whose sample had lost its start */
    VECTOR(struct open_sample) open; /* by thread */
    struct name_table names;
    struct sampled_methods methods;
    struct name_table unsampled; /* of struct unsampled_time */
    VECTOR(double) accounted_ns; /* by thread: its samples, and the gaps that it states */
};

void samples_feed(struct samples *samples, const struct event *event, int role,
                  const struct arguments *arguments);
void samples_note_loss(struct samples *samples, const struct event *loss);
/* Does either, or nothing, for a caller that has not matched the event with the watches. */
void samples_feed_any(struct samples *samples, const struct event *event);

/* Closes the open samples, settles the names of methods and finishes the tree. */
void samples_finish(struct samples *samples);

/*
 * The part of `time` that the trace does not account for elsewhere. A thread's clock runs on
 * through an exec, so a new program states as unsampled all that `earlier`, which may be null, had
 * used.
 */
double samples_unaccounted_ns(const struct samples *samples, const struct unsampled_time *time,
                              const struct process *earlier);
void samples_free(struct samples *samples);

#endif
