#include "probes/allocating.h"

#include "probes/symbols.h"

PER_THREAD struct calls_under_way under_way;

bool is_allocator_code(const void *code)
{
    /* libc's allocator never calls itself by name, and the rest of libc is a user like any other.
     */
    const struct link_map *allocator = object_at(under_way.allocator);
    return allocator && !is_libc(allocator) &&
           (is_wrapper_code(code) || object_at(code) == allocator);
}

void record_failure(size_t size, int error, const void *caller)
{
    caller = true_caller(caller);
    note_code(caller);
    Trc_Mem_failed(size, error, caller);
}

void begin_resizing(void *block, size_t size)
{
    if (block && size == 0)
        Trc_Mem_freeing(block);
    else if (block)
        Trc_Mem_reallocating(block);
    under_way.freed_block = block;
}

void *end_resizing(void *block, void *moved, size_t size, const void *caller)
{
    under_way.freed_block = NULL;
    if (!block || size == 0)
        return allocated(moved, size, caller);
    caller = true_caller(caller);
    note_code(caller);
    Trc_Mem_reallocated(moved, size, caller);
    if (!moved)
        record_failure(size, errno, caller);
    else if (in_runtime_library(caller))
        remember_library_block(moved, size);
    return moved;
}
