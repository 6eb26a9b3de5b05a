#include "probes/mem/allocating.h"

#include "layout/stack_reference.h"
#include "loader/symbols.h"
#include "probes/stacks/call_stack.h"

PER_THREAD struct calls_under_way under_way;
bool heap_is_plain;
struct code_range exempt_code;

bool is_allocator_code(const void *code)
{
    /* The rest of libc is a user like any other. */
    const struct link_map *allocator = object_at(under_way.allocator);
    return allocator && (LIBCS_ALLOCATOR_CALLS_ITSELF || !is_libc(allocator)) &&
           (is_wrapper_code(code) || object_at(code) == allocator);
}

/* Apart, so that only a failure takes this much stack. */
__attribute__((noinline)) void record_failure(size_t size, int error, const void *caller)
{
    caller = true_caller(caller);
    note_code(caller);
    struct call_stack stack;
    capture_call_stack(&stack);
    int skipped = 0;
    while (skipped < stack.depth && stack.frames[skipped++] != caller)
        continue;
    void *reference = (void *)stack_reference(stack.number, (uint16_t)skipped);
    if (stack.number)
        Trc_Mem_failed(size, error, caller, 1, &reference);
    else
        Trc_Mem_failed(size, error, caller, stack.depth - skipped, &stack.frames[skipped]);
}

/* What an event says of where a block came from. */
struct origin {
    const void *caller;
    int32_t word_count;
    void *reference; /* to the rest of the stack */
};

ALWAYS_INLINE struct origin note_block(void *block, size_t size, const void *caller)
{
    caller = true_caller(caller);
    note_code(caller);
    if (!block)
        return (struct origin){.caller = caller};
    if (noted_code.is_runtime_library)
        remember_library_block(block, size, caller);
    uint32_t stack = count_allocation(block, size, caller);
    return (struct origin){caller, stack != 0, (void *)stack_reference(stack, 1)};
}

void record_allocation(void *block, size_t size, const void *caller)
{
    struct origin origin = note_block(block, size, caller);
    Trc_Mem_allocated(block, size, origin.caller, origin.word_count, &origin.reference);
}

block_facts begin_resizing(void *block, size_t size)
{
    if (!block)
        return 0;
    if (size == 0)
        Trc_Mem_freeing(block);
    else
        Trc_Mem_reallocating(block);
    return count_free(block);
}

void *end_resizing(void *block, block_facts facts, void *moved, size_t size, const void *caller)
{
    if (!block || size == 0)
        return allocated(moved, size, caller);
    struct origin origin = note_block(moved, size, caller);
    Trc_Mem_reallocated(moved, size, origin.caller, origin.word_count, &origin.reference);
    if (!moved) {
        uncount_free(block, facts);
        record_failure(size, errno, caller);
    }
    return moved;
}
