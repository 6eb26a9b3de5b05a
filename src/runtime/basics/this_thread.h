/* What the runtime keeps for each thread, apart from its lane. */
#ifndef TDFT_RUNTIME_BASICS_THIS_THREAD_H
#define TDFT_RUNTIME_BASICS_THIS_THREAD_H

#include "layout/format.h"

#include <stdbool.h>
#include <stdint.h>
#include <tdftrace/generated.h>

enum {
    OPEN_SPAN_LIMIT = 8
};

struct open_span {
    uint32_t record_id;
    int64_t start_ns;
};

/* What a thread needs to write in the exception buffer with no system call. */
struct reserved_writer {
    struct track *track; /* the one to try first */
    uint64_t first_ticks;
    uint64_t name_due;
    uint32_t thread;
    char name[THREAD_NAME_SIZE];
};

/* Kept small, since dlopen has little room for initial-exec data. */
struct thread_state {
    uint8_t inside; /* a tracepoint now comes from our own call into libc, and is ignored */
    bool counts_suspensions;
    uint8_t last_destinations; /* of the latest event on the general path, for auxiliary modules */
    uint8_t loss_entry;        /* one more than its index; 0 for none */
    uint32_t last_position;
    int32_t suspend_count;
    uint32_t print_depth;
    bool has_own_descriptors; /* only the drain thread */
    uint8_t span_count;
    uint16_t latest_mapping;          /* where to look first */
    const struct thread_alias *alias; /* null unless a JVM's agent has given one */
    const void *caller; /* the return address of the latest call into the general path */
    struct open_span spans[OPEN_SPAN_LIMIT]; /* for triggers on durations */
    struct reserved_writer reserved;
};

extern TDFT_PER_THREAD struct thread_state this_thread;

#endif
