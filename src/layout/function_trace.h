/* What tracing a program's functions stores: the events of one module, and a ledger per thread. */
#ifndef TDFT_LAYOUT_FUNCTION_TRACE_H
#define TDFT_LAYOUT_FUNCTION_TRACE_H

#include <stdint.h>

enum {
    MODULE_OF_FUNCTIONS = 16 /* a flag of the module */
};

/* Each has the function's address, and a u32 count of the traced calls around it. */
enum function_event {
    FUNCTION_ENTERED,
    FUNCTION_RETURNED,
    FUNCTION_LEFT,
    FUNCTION_EVENT_COUNT
};

enum {
    KEPT_OUTER_CALLS = 128,
    KEPT_INNER_CALLS = 128,
    CALL_ROUND_SHIFT = 48
};

/* The outermost calls have a slot each, and the deeper ones take the other slots in rounds. */
struct calls_ledger {
    uint64_t thread;
    uint32_t depth;
    uint32_t unserved_threads; /* counted in the first ledger */
    uint64_t slots[KEPT_OUTER_CALLS + KEPT_INNER_CALLS];
};

static inline uint32_t call_slot(uint32_t depth)
{
    return depth < KEPT_OUTER_CALLS ? depth : KEPT_OUTER_CALLS + depth % KEPT_INNER_CALLS;
}

/* A slot holds this plus the function's address. */
static inline uint64_t call_round(uint32_t depth)
{
    return (uint64_t)(depth / KEPT_INNER_CALLS) << CALL_ROUND_SHIFT;
}

#endif
