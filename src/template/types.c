#include "template/types.h"

const char *type_name(unsigned type)
{
    static const char *const names[TYPE_COUNT] = {
        "Event", "Exception",    "Entry", "Entry-Exception", "Exit", "Exit-Exception",
        "Mem",   "MemException", "Debug", "Debug-Exception", "Perf", "Perf-Exception",
        "Assert"};
    return type < TYPE_COUNT ? names[type] : "";
}

const char *type_group(unsigned type)
{
    return type == TYPE_ASSERT ? "Assertion" : type_name(type);
}

const char *type_marker(unsigned type)
{
    if (type_is_entry(type))
        return type_is_exceptional(type) ? "*>" : " >";
    if (type_is_exit(type))
        return type_is_exceptional(type) ? "*<" : " <";
    return type_is_exceptional(type) ? "* " : "  ";
}
