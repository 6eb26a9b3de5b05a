/* yajl, made to run out of memory in the same way as everything else. It checks for none itself. */
#ifndef TDFT_BASE_JSON_GENERATOR_H
#define TDFT_BASE_JSON_GENERATOR_H

#include "base/memory.h"

#include <yajl/yajl_gen.h>

static inline void *generator_reallocate(void *unused, void *memory, size_t size)
{
    (void)unused;
    return reallocate(memory, size);
}

static inline void *generator_allocate(void *unused, size_t size)
{
    return generator_reallocate(unused, NULL, size);
}

static inline void generator_free(void *unused, void *memory)
{
    (void)unused;
    free(memory);
}

static inline yajl_gen json_generator_create(void)
{
    return yajl_gen_alloc(
        &(yajl_alloc_funcs){generator_allocate, generator_reallocate, generator_free, NULL});
}

#endif
