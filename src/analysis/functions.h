/* What a trace says of the functions that methods= traced. */
#ifndef TDFT_ANALYSIS_FUNCTIONS_H
#define TDFT_ANALYSIS_FUNCTIONS_H

#include "model/places.h"

struct function_call {
    const struct code_place *place; /* null if the event has no arguments */
    uint32_t nesting;               /* 1 + its depth among the thread's traced calls, or else 0 */
};

/* For an event of a component that traces functions. */
struct function_call function_call_of(const struct event *event);

/* Open calls in a row that are of one function, or that are all unknown. */
struct call_run {
    const struct code_place *place; /* null: not known */
    uint32_t depth;                 /* of the outermost, from 0 */
    uint32_t count;
};

typedef VECTOR(struct call_run) call_runs;

/* Null unless it lists a thread's open calls. */
const struct calls_ledger *as_calls_ledger(const struct ledger *ledger);

/* Innermost first. The caller frees the items. */
call_runs open_call_runs(const struct process *process, const struct calls_ledger *ledger);

/* Null if the thread has none. */
const struct calls_ledger *calls_ledger_of(const struct thread *thread);

#endif
