/* The stack of the thread that called a wrapper. Each different one is stored once. */
#ifndef TDFT_PROBES_STACKS_CALL_STACK_H
#define TDFT_PROBES_STACKS_CALL_STACK_H

#include "unwind/unwind.h"

#include <stdint.h>

struct call_stack {
    uint32_t number; /* of the stored stack; 0 if it could not be stored */
    int32_t depth;
    void *reference;
    void *frames[FRAME_LIMIT]; /* return addresses, innermost first, and none in the probes */
};

/*
 * Also notes the code of each frame. It keeps errno, does not call malloc, and is safe in a signal
 * handler. A number is good until the process forks.
 */
void capture_call_stack(struct call_stack *stack);

/* The two arguments of a %K: a reference to the stored stack, or else the frames themselves. */
static inline int32_t stack_word_count(const struct call_stack *stack)
{
    return stack->number ? 1 : stack->depth;
}

static inline void *const *stack_words(const struct call_stack *stack)
{
    return stack->number ? &stack->reference : stack->frames;
}

#endif
