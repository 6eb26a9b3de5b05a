/*
 * For a tracepoint, a thread and a period: were the events on, kept and whole? Whoever says "none",
 * "never", "still open" or a rate asks here first. Each answer is a set of doubts; 0 means yes.
 */
#ifndef TDFT_ANALYSIS_COVERAGE_H
#define TDFT_ANALYSIS_COVERAGE_H
#include "analysis/calls.h"
#include "analysis/census.h"
#include "analysis/doubts.h"

struct coverage {
    const struct model *model;
    const struct census *census; /* of all events that pass the filter */
    const struct filter *filter; /* may be null */
};

struct question {
    const struct process *process;
    const char *component; /* null: any events that were on */
    size_t id;
    const struct thread *thread; /* null: all of the process */
    struct period period;        /* on the steady clock */
    bool is_of_exception_buffer; /* else that is taken from the options */
};

unsigned coverage_of(const struct coverage *coverage, const struct question *question);

/* Over all threads and all time, in each process that could have had the tracepoint. */
unsigned coverage_of_tracepoint(const struct coverage *coverage, const char *component, size_t id);

/* The same for whichever events were on. */
unsigned coverage_of_trace(const struct coverage *coverage);

/* Whether an Exit of this Entry would show. `thread` may be null. */
unsigned coverage_of_exits(const struct coverage *coverage, struct calls *calls,
                           const struct tracepoint *entry, const struct thread *thread,
                           struct period period);

#endif
