/* What a collector is told when it starts, and what it shares with the process that started it. */
#ifndef TDFT_RUNTIME_COLLECTOR_PLAN_H
#define TDFT_RUNTIME_COLLECTOR_PLAN_H

#include "runtime/collector/address.h"
#include "runtime/ring/pool.h"
#include "runtime/streaming/output.h"

/* The starter asks the collector to settle, and reads the rest once that is answered. */
struct collector_desk {
    uint32_t asked;
    uint32_t answered;
    uint32_t is_dismissed; /* the starter expects no more rings, so it may end when it has none */
    uint32_t program_pid;  /* under `run`: its ring stays, to be told of a signal */

    uint32_t is_leaving;
    uint32_t running_count; /* of the processes that it still follows */
    uint32_t failure_count; /* of streams that are not whole */
    int32_t first_error;
    uint64_t children_bytes; /* see quota.h */
    uint32_t refused_count;
};

struct collector_plan {
    struct collector_address address;
    pid_t starter;
    struct collector_desk *desk;

    /* For each pool; null where it has no file of its own. */
    const struct file_option *options[POOL_KINDS];
    /* The starter's own, which children's files are named after. Null under `run`. */
    struct output *outputs;
    /* The starter's own, or -1. With both, its stream is completed if it ends unexpectedly. */
    int ring_fd;
    int stream_fd;
};

static inline bool serves_run(const struct collector_plan *plan)
{
    return !plan->outputs;
}

#endif
