/* One firing of a tracepoint, on the general path. */
#ifndef TDFT_RUNTIME_DESTINATIONS_HIT_H
#define TDFT_RUNTIME_DESTINATIONS_HIT_H

#include "options/files.h"

#include <tdftrace/generated.h>

struct hit {
    struct tdft_module *module;
    unsigned id;
    const char *signature;
    const union tdft_argument *arguments;
    bool is_failed_assertion;
    bool lacks_arguments; /* the end of a scope, whatever its template says */
    const int32_t *sizes; /* as for tdft_emit_sized, or null */
};

static inline const struct tdft_definition *hit_definition(const struct hit *hit)
{
    return &hit->module->definitions[hit->id];
}

/* A low maxstringlength must not hide where an assertion failed. */
static inline uint32_t hit_text_limit(const struct hit *hit)
{
    return hit->is_failed_assertion ? DEFAULT_TEXT_LIMIT : hit->module->text_limit;
}

#endif
