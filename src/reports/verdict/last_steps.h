/* What each thread of a native program was doing, in the words of its own tracepoints. */
#ifndef TDFT_REPORTS_VERDICT_LAST_STEPS_H
#define TDFT_REPORTS_VERDICT_LAST_STEPS_H

#include "reports/verdict/inquiry.h"

/* A zeroed one is empty. */
struct last_steps {
    VECTOR(struct thread_steps) threads;
};

bool is_step(const struct tracepoint *tracepoint);

/* Both pass over events that are no steps. */
void last_steps_feed(struct last_steps *steps, const struct event *event);
void last_steps_open(struct last_steps *steps, const struct call *call, const struct event *entry);

/* Adds the open calls and last events of the involved threads to the evidence. */
void cite_last_steps(const struct inquiry *inquiry, const struct last_steps *steps);

/* For a verdict that can blame no thread. */
void involve_last_active_threads(const struct inquiry *inquiry);
void last_steps_free(struct last_steps *steps);

#endif
