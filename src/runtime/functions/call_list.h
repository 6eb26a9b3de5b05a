/*
 * The traced calls that a thread is in, and their events. Only that thread and its handlers use it.
 */
#ifndef TDFT_RUNTIME_FUNCTIONS_CALL_LIST_H
#define TDFT_RUNTIME_FUNCTIONS_CALL_LIST_H

#include "layout/function_trace.h"
#include "runtime/ring/recorder.h"

#include <tdftrace/generated.h>

enum {
    CALL_DEPTH_LIMIT = 1 << 17
};

enum stack_kind {
    ON_HOME_STACK,
    ON_SIGNAL_STACK,
    ON_OTHER_STACK
};

/* Where a hook was called from. An inlined function has the stack and the site of its host. */
struct spot {
    uintptr_t function;
    uintptr_t site;  /* its return address */
    uintptr_t stack; /* its stack pointer */
    uintptr_t pc;    /* the hook's return address */
};

struct open_call {
    struct spot spot;
    int64_t start_ns; /* 0 unless a trigger was armed */
    uint32_t count;   /* of the open calls, with this one */
    uint8_t stack_kind;
    bool is_recorded;
};

struct call_list {
    struct open_call *top;  /* beneath the first call is one with a count of 0 */
    struct open_call *base; /* that one; null until the thread has a list */
    struct calls_ledger *ledger;
    uint64_t recording; /* that the ledger is in, which a fork changes */
};

TDFT_LOCAL extern TDFT_PER_THREAD struct call_list own_calls;
TDFT_LOCAL extern struct tdft_module functions_module;

/* Once, before the rest. */
void call_lists_init(void);

/* False if the thread has no list and cannot have one, or it is full. */
bool call_list_has_room(void);

/* The general path, for what record_call declines. */
void emit_call(struct open_call *call, enum function_event event);

TDFT_INLINE void note_in_ledger(const struct open_call *call, enum function_event event)
{
    struct calls_ledger *ledger = own_calls.ledger;
    uint32_t depth = call->count - 1;
    if (event == FUNCTION_ENTERED)
        STORE_RELAXED(ledger->slots[call_slot(depth)], call_round(depth) | call->spot.function);
    /* Death before this store leaves the ledger as it was before the call. */
    STORE_RELEASE(ledger->depth, event == FUNCTION_ENTERED ? depth + 1 : depth);
}

TDFT_INLINE void record_call(struct open_call *call, enum function_event event)
{
    uint32_t depth = call->count - 1;
    struct tdft_record record;
    if (TDFT_UNLIKELY(!call->is_recorded || own_calls.recording != recorder.identity.recording ||
                      !tdft_record_begin(&record, &functions_module, event,
                                         sizeof call->spot.function + sizeof depth))) {
        emit_call(call, event);
        return;
    }
    tdft_put(&record, &call->spot.function, sizeof call->spot.function);
    tdft_put(&record, &depth, sizeof depth);
    tdft_record_end(&record);
    note_in_ledger(call, event);
}

TDFT_INLINE void push_call(struct open_call *top, struct spot spot, enum stack_kind kind,
                           bool is_recorded)
{
    struct open_call *call = top + 1;
    /*
     * Until it is the top, a signal handler's calls can take its place. They leave another stack
     * address, so that is stored first and only once.
     */
    do {
        call->spot.stack = spot.stack;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        call->spot.function = spot.function;
        call->spot.site = spot.site;
        call->spot.pc = spot.pc;
        call->start_ns = 0;
        call->count = top->count + 1;
        call->stack_kind = (uint8_t)kind;
        call->is_recorded = is_recorded;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        own_calls.top = call;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    } while (TDFT_UNLIKELY(call->spot.stack != spot.stack));
    record_call(call, FUNCTION_ENTERED);
}

TDFT_INLINE void pop_call(struct open_call *top, enum function_event event)
{
    record_call(top, event);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    own_calls.top = top - 1;
}

/* Ends the calls above `kept`, which were left without a return. */
void leave_calls_above(const struct open_call *kept);

#endif
