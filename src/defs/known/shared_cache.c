/* What the cache report reads. */
#include "defs/known/table.h"

const struct known_tracepoint known_shared_cache[] = {
    {0},
};
