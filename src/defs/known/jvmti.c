/* What the jvmti report reads. */
#include "defs/known/table.h"

const struct known_tracepoint known_jvmti[] = {
    {0},
};
