/* A process's crash ledger, made safe to read. */
#ifndef TDFT_MODEL_CRASH_RECORD_H
#define TDFT_MODEL_CRASH_RECORD_H

#include "layout/crash_ledger.h"
#include "model/stack.h"

enum crash_stack_part {
    CRASH_PART_INNER,
    CRASH_PART_OUTER, /* after the frames that were left out, if any were */
    CRASH_PART_LATER,
    CRASH_PART_COUNT
};

/* False if it has none, or one that tells of no signal. Each text of the copy is terminated. */
bool read_crash_record(const struct process *process, struct crash_ledger *record);

/* The walk borrows the record. */
void stack_walk_crash(struct stack_walk *walk, const struct process *process,
                      const struct crash_ledger *record, enum crash_stack_part part);

static inline bool crash_ended_process(const struct crash_ledger *record)
{
    return record->state == CRASH_FATAL || record->state == CRASH_EXITED;
}

uint64_t crash_frames_left_out(const struct crash_cause *cause);

#endif
