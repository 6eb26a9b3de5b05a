#include "probes/mem/allocating.h"

#include "probes/common/symbols.h"

PER_THREAD struct calls_under_way under_way;
bool heap_is_plain;
struct code_range exempt_code;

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
