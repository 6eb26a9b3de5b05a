/*
 * A forked child cannot be given a drain thread: it may need to stay single-threaded, may give up
 * the right to its files, and may end without warning. So its stream is written from outside. The
 * collector is a process that is started early, keeps the rights that its starter had then, and
 * gives each process that records a scribe.
 */
#ifndef TDFT_RUNTIME_COLLECTOR_COLLECTOR_H
#define TDFT_RUNTIME_COLLECTOR_COLLECTOR_H

#include "runtime/collector/plan.h"

struct collector {
    pid_t pid; /* 0 if there is none */
    struct collector_address address;
    struct collector_desk *desk;
};

/* `plan` needs its files and descriptors. False if there can be no collector here. */
bool collector_start(struct collector *collector, struct collector_plan plan);

/*
 * Waits until the streams of the processes that have ended are complete. False if the collector
 * has died. If it is dismissed, it ends with the last process that it follows.
 */
bool collector_settle(struct collector *collector, bool dismisses);

#endif
