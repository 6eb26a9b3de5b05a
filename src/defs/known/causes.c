/* What the verdict reads. */
#include "defs/known/table.h"

const struct known_tracepoint known_causes[] = {
    {"j9dmp", 9, TYPE_EVENT, 1, "dump_begins", "A dump begins: %s"},
    {"j9dmp", 10, TYPE_EVENT, 1, "dump_ends", "A dump has ended: %s"},
    {"j9mm", 100, TYPE_EVENT, 1, "object_not_allocated",
     "No room for an object of %zu bytes (class %p) in space '%s' (%p)"},
    {"j9mm", 101, TYPE_EVENT, 1, "array_not_allocated",
     "No room for an array of %zu bytes (class %p) in space '%s' (%p)"},
    {0},
};
