/* One firing of a tracepoint, on the general path. */
#ifndef TDFT_RUNTIME_HIT_H
#define TDFT_RUNTIME_HIT_H

#include <tdftrace/generated.h>

struct hit {
    struct tdft_module *module;
    unsigned id;
    const char *signature;
    const union tdft_argument *arguments;
};

static inline const struct tdft_definition *hit_definition(const struct hit *hit)
{
    return &hit->module->definitions[hit->id];
}

#endif
