/* What the gc report reads. */
#include "defs/known/table.h"

const struct known_tracepoint known_collections[] = {
    {0},
};
