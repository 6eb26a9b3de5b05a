/* What the failures and memory reports read. */
#include "defs/known/table.h"

const struct known_tracepoint known_port[] = {
    {0},
};
