/* Which functions methods= and method{} triggers chose, as far as the options' history says. */
#ifndef TDFT_ANALYSIS_FUNCTION_CHOICE_H
#define TDFT_ANALYSIS_FUNCTION_CHOICE_H

#include "model/model.h"

/* Both take a function's name as reports show it. */
bool pattern_covers_function(struct slice pattern, const char *function);

/* In every process that traced functions, of which there must be one. */
bool was_chosen_throughout(const struct model *model, const char *function);

#endif
