/* Whether traces written with an older version of a module still read right with the new one. */
#ifndef TDFT_DEFS_COMPARE_H
#define TDFT_DEFS_COMPARE_H

#include "defs/module.h"

void compare_modules(const struct module *old, const struct module *new,
                     struct diagnostics *diagnostics);

#endif
