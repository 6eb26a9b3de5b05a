/* Where the C and C++ libraries are, once they have called a wrapper. */
#ifndef TDFT_PROBES_COMMON_RUNTIME_LIBRARIES_H
#define TDFT_PROBES_COMMON_RUNTIME_LIBRARIES_H

#include "loader/loaded_object.h"
#include "probes/common/interpose.h"

extern INTERNAL struct code_range c_library, cxx_library;

/* libc, or a C++ library. */
bool is_runtime_library(const struct link_map *object);

void notice_runtime_library(const struct loaded_object *object);

static inline bool in_runtime_library(const void *code)
{
    return range_holds(&c_library, code) || range_holds(&cxx_library, code);
}

#endif
