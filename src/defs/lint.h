/* Mistakes in definitions that still compile. */
#ifndef TDFT_DEFS_LINT_H
#define TDFT_DEFS_LINT_H

#include "defs/module.h"

struct lint_rule {
    const char *name;
    const char *finds;
};

/* Ends with an entry that has no name. The parser reports the last two. */
extern const struct lint_rule lint_rules[];

/* `overhead_limit` is the build's UT_TRACE_OVERHEAD. */
void lint_module(const struct module *module, unsigned overhead_limit,
                 struct diagnostics *diagnostics);

#endif
