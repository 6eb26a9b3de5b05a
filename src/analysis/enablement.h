/* Whether a tracepoint was on, as far as a process's options and their history say. */
#ifndef TDFT_ANALYSIS_ENABLEMENT_H
#define TDFT_ANALYSIS_ENABLEMENT_H
#include "model/model.h"

struct enablement {
    unsigned doubts;       /* those of enum doubt that concern being on, and DOUBT_NO_ARGUMENTS */
    unsigned destinations; /* the bits of the active byte that were set throughout */
};

/* Null if there are no definitions for it. */
const struct module *find_module(const struct process *process, const char *component);

/* The period is on the steady clock. Only events tell whether it began after start-up. */
struct enablement enablement_of(const struct process *process, const char *component, size_t id,
                                struct period period);

/* The name that `--probe` has for the component's probe; null if it is no probe's. */
const char *probe_of(const char *component);

#endif
