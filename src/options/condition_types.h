/* Whether a trigger's condition is of the type of the argument that it tests. */
#ifndef TDFT_OPTIONS_CONDITION_TYPES_H
#define TDFT_OPTIONS_CONDITION_TYPES_H

#include "options/trigger.h"

/* False if the clause's tracepoints in this module have the argument, but never of that type. */
bool clause_suits_types(const struct clause *clause, const struct module_view *module,
                        struct complaint *complaint);

#endif
