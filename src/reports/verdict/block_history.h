/* The last block at each address of a native process that crashed, and what became of it. */
#ifndef TDFT_REPORTS_VERDICT_BLOCK_HISTORY_H
#define TDFT_REPORTS_VERDICT_BLOCK_HISTORY_H

#include "model/model.h"

struct heap_call {
    const struct thread_name *writer; /* null if the trace has no such call */
    int64_t time_ns;
    int64_t steady_ns;
};

struct past_block {
    uint64_t address;
    uint64_t size; /* this and the site are 0 if its allocation is not in the trace */
    uint64_t site; /* a return address or a stack reference */
    struct heap_call allocation;
    struct heap_call release;
};

/* A zeroed one stays empty. */
struct block_history {
    const struct process *process;
    uint32_t crashed_thread;
    int64_t crash_ns;
    struct block_entry *entries;   /* a hash table */
    VECTOR(uint64_t) resized;      /* by thread: the block that its realloc is busy with */
    struct past_block freed_again; /* by the crashed thread's last call; else zeroed */
    struct arena arena;
};

/* It stays empty unless the process has the record of a crash. `process` may be null. */
void block_history_start(struct block_history *history, const struct process *process);
/* It passes over other events. */
void block_history_feed(struct block_history *history, const struct event *event);
void block_history_free(struct block_history *history);

/* Null unless the last block to hold the address had been freed. */
const struct past_block *freed_block_at(const struct block_history *history, uint64_t address);

#endif
