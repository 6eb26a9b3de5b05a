/* What the catching of crashes keeps for a process, and what a forked child must start without. */
#ifndef TDFT_RUNTIME_CRASH_PROCESS_H
#define TDFT_RUNTIME_CRASH_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

struct crash_process {
    uint32_t pid;
    /* Each lock is 0, or the id of the thread that holds it. */
    uint32_t action_lock;
    uint32_t ledger_lock;
    bool is_dying; /* and so the ledger's lock is held for good */
    int64_t next_inspection_ns;
};

/* Null until catching has started. */
extern struct crash_process *crash_process;

bool crash_process_start(void);

/* True in a child of vfork, whose memory is its parent's. */
bool is_borrowing_memory(void);

/* These are no cancellation points. */
void sleep_a_millisecond(void);
/* False if this thread holds it already, or another has for longer than a crash can take. */
bool take_crash_lock(uint32_t *lock);

#endif
