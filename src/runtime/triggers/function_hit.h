/* What triggers need to know of a traced function's call, beyond its arguments. */
#ifndef TDFT_RUNTIME_TRIGGERS_FUNCTION_HIT_H
#define TDFT_RUNTIME_TRIGGERS_FUNCTION_HIT_H

#include "layout/function_trace.h"
#include "runtime/triggers/open_spans.h"

/* Every hit of the module of functions is the start of one of these. */
struct function_hit {
    struct hit hit;
    struct finished_span span;
    uint32_t clauses; /* a bit for each trigger whose pattern matches the function */
};

/* Null for any other hit. */
static inline const struct function_hit *as_function_hit(const struct hit *hit)
{
    return hit->module->flags & MODULE_OF_FUNCTIONS ? (const struct function_hit *)hit : NULL;
}

#endif
