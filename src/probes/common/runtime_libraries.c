#include "probes/common/runtime_libraries.h"

#include "loader/symbols.h"

struct code_range c_library, cxx_library;

bool is_runtime_library(const struct link_map *object)
{
    struct slice name = slice_of(soname_of(object));
    return is_libc(object) || slice_starts_with(name, "libstdc++.so") ||
           slice_starts_with(name, "libc++.so");
}

void notice_runtime_library(const struct loaded_object *object)
{
    if (!is_runtime_library(object->map))
        return;
    struct code_range *range = is_libc(object->map) ? &c_library : &cxx_library;
    /* The size comes last, so that other threads see an empty range until it is whole. */
    __atomic_store_n(&range->start, object->start, __ATOMIC_RELAXED);
    __atomic_store_n(&range->size, object->end - object->start, __ATOMIC_RELEASE);
}
