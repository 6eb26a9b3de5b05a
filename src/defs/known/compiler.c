/* Samples and compilations, for the profile and jit reports. */
#include "defs/known/table.h"

const struct known_tracepoint known_compiler[] = {
    {0},
};
