/* What one trigger clause asks of a hit. */
#ifndef TDFT_RUNTIME_TRIGGERS_CONDITIONS_H
#define TDFT_RUNTIME_TRIGGERS_CONDITIONS_H

#include "options/comparing.h"
#include "runtime/destinations/hit.h"
#include "template/template.h"

/* Whether the clause's target takes in this tracepoint of the module. */
bool clause_names(const struct trigger *trigger, const struct tdft_module *module, unsigned id);

/*
 * Gives the condition's piece of the template, and its first place in the hit's arguments, or -1.
 */
int find_subject(const struct condition *condition, const struct hit *hit, struct piece *piece);

/* `arguments` starts at that place. */
bool subject_satisfies(const struct condition *condition, const struct piece *piece,
                       const union tdft_argument *arguments, const int32_t *sizes);

static inline bool duration_satisfies(const struct condition *condition, int64_t duration_ns)
{
    return condition->orders & ORDER_OF((double)duration_ns, condition->real);
}

#endif
