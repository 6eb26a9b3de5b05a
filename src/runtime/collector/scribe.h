/*
 * A scribe is a process that writes the stream of one other, from its ring. It may have more rights
 * than that process, so it trusts nothing in the ring.
 */
#ifndef TDFT_RUNTIME_COLLECTOR_SCRIBE_H
#define TDFT_RUNTIME_COLLECTOR_SCRIBE_H

#include "runtime/collector/plan.h"

struct scribe_job {
    int ring_fd;
    struct collector_desk *desk; /* null unless it is under `run` */
    uint32_t pid;                /* as the kernel gave it, since it goes into the names of files */
    /* For each pool; null where it has no file of its own. */
    const struct file_option *options[POOL_KINDS];
    struct output *outputs;
};

/* Returns 0 when the process has ended and its stream is whole, or else an errno. */
int scribe_write(const struct scribe_job *job);

#endif
