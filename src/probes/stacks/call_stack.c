#include "probes/stacks/call_stack.h"

#include "layout/stack_reference.h"
#include "probes/stacks/programs_frames.h"
#include "probes/stacks/stored_stacks.h"

void capture_call_stack(struct call_stack *stack)
{
    uint64_t objects;
    stack->depth = find_programs_frames(stack->frames, &objects);
    uint64_t key = stack_key(stack->frames, stack->depth, objects);
    stack->number = store_stack_once(key, stack->frames, stack->depth);
    stack->reference = (void *)stack_reference(stack->number, 0);
}
