/* What the probes' events say of how a process ended, gathered in the same pass as its story. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_STORY_H
#define TDFT_REPORTS_VERDICT_NATIVE_STORY_H

#include "reports/verdict/block_history.h"
#include "reports/verdict/failed_allocations.h"
#include "reports/verdict/recent_samples.h"

/* A zeroed one is empty. */
struct native_story {
    struct kept_event departure;    /* its last word of exec or _exit */
    struct kept_event handler_exit; /* its word that it left from a signal handler */
    struct failed_allocations failed_allocations;
    struct block_history blocks;
    struct recent_samples samples;
};

/* `process` may be null. */
void native_story_start(struct native_story *story, const struct process *process);
bool bears_on_native_story(const struct tracepoint *tracepoint);
/* It passes over other events. */
void native_story_feed(struct native_story *story, const struct event *event);
void native_story_free(struct native_story *story);

#endif
