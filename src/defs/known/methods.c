/* Java's method trace. */
#include "defs/known/table.h"

const struct known_tracepoint known_methods[] = {
    {0},
};
