/*
 * longjmp, a thread's end and Clang's exceptions leave functions without calling the exit hook.
 * Stack addresses tell afterwards which calls are over.
 */
#ifndef TDFT_RUNTIME_FUNCTIONS_JUMPS_H
#define TDFT_RUNTIME_FUNCTIONS_JUMPS_H

#include "runtime/functions/call_list.h"

enum {
    /* Further than this from the last call, a new one may be on another stack. */
    NEARBY_BYTES = 32 * 1024,
    SEARCHED_WORDS = 64
};

/* Whether the frame of a new call reaches over a stack address, so that no caller can be there. */
__attribute__((no_sanitize("address", "thread"))) static inline bool frame_covers(struct spot spot,
                                                                                  uintptr_t address)
{
#ifdef __x86_64__
    /* The frame ends with its return address, so this never reads beyond it. */
    const uintptr_t *word = (const uintptr_t *)spot.stack;
    for (size_t i = 0; i < SEARCHED_WORDS; i++) {
        if ((uintptr_t)(word + i) >= address)
            return true;
        if (word[i] == spot.site)
            break;
    }
#else
    (void)spot;
    (void)address;
#endif
    return false;
}

/* Whether a call on the same stack is over, given that a new one begins at `spot`. */
static inline bool is_displaced(const struct open_call *call, struct spot spot)
{
    if (call->spot.stack > spot.stack)
        return call->spot.site != spot.site && frame_covers(spot, call->spot.stack);
    /* With the same frame, the new one is inlined in it, unless this very code ran before. */
    return call->spot.stack < spot.stack || call->spot.site != spot.site ||
           call->spot.pc == spot.pc;
}

/* True for most calls. If not, settle_before_entry is needed. */
static inline bool is_plainly_within(const struct open_call *top, struct spot spot)
{
    if (top->count == 0)
        return true;
    if (top->spot.stack - spot.stack >= NEARBY_BYTES || top->stack_kind == ON_SIGNAL_STACK ||
        is_displaced(top, spot))
        return false;
    for (const struct open_call *call = top - 1; call->spot.stack == spot.stack; call--) {
        if (call->spot.pc == spot.pc)
            return false;
    }
    return true;
}

/* Compilers may jump to the exit hook, with the function's frame already gone. */
static inline bool is_by_jump(struct spot spot)
{
    return spot.pc == spot.site;
}

/* True for most returns of followed functions. If not, settle_at_exit is needed. */
static inline bool plainly_ends(const struct open_call *top, struct spot spot)
{
    if (top->spot.function != spot.function)
        return false;
    return is_by_jump(spot) ? top->spot.stack < spot.stack && top[-1].spot.stack >= spot.stack
                            : top->spot.stack == spot.stack;
}

/* Ends the calls that are over, and says where the new one is. */
enum stack_kind settle_before_entry(struct spot spot);

/* Ends the calls that are over, and then the function's own if it has one. */
void settle_at_exit(struct spot spot, bool may_have_call);

#endif
