/*
 * What each thread of a native process was waiting for and holding, from the wait probe's tables.
 */
#ifndef TDFT_ANALYSIS_THREAD_STATES_H
#define TDFT_ANALYSIS_THREAD_STATES_H

#include "analysis/census.h"
#include "layout/wait_ledgers.h"
#include "model/stack.h"

struct seen_thread {
    size_t index;
    uint32_t id;
    char name[THREAD_NAME_SIZE + 1];
    bool has_ended;
    const struct thread_table *table; /* its counts are not checked */
    struct current_wait wait;         /* checked; zeroed if there is none */
    int64_t waited_ns;
};

struct lock_hold {
    uint64_t lock;
    bool is_for_reading;
    uint64_t site;
    const struct seen_thread *holder;
};

struct thread_states {
    const struct process *process;
    int64_t offset_ns; /* wall time less stored steady time */
    bool is_final;     /* the tables were read after the process had gone */
    bool has_tables;
    uint64_t threads_without_table;
    bool has_more_passed_locks;
    VECTOR(uint64_t) passed_locks;
    VECTOR(struct seen_thread) threads; /* longest wait first */
    VECTOR(struct lock_hold) holds;     /* by lock */
};

/* `census` may be null. It tells of steps of the system clock. */
void read_thread_states(struct thread_states *states, const struct process *process,
                        const struct census *census);
void thread_states_free(struct thread_states *states);

/* The first hold on this lock, with any others after it. */
const struct lock_hold *holds_on(const struct thread_states *states, uint64_t lock, size_t *count);
/* Whether a thread has been seen to release this lock for another. */
bool is_passed_lock(const struct thread_states *states, uint64_t lock);

/* Goes through the frames of a table's site, which must outlive the walk. */
void walk_site(struct stack_walk *walk, const struct process *process, const uint64_t *site);
/* The variable that holds an address. Null if none is known. */
const char *variable_at(const struct process *process, uint64_t address, bool *is_its_start);

#endif
