/* Java's method trace, and the names of sampled methods. */
#include "defs/known/table.h"

#include "template/pairing.h"

#define METHOD JAVA_METHOD_TEMPLATE
#define THROWN "An exception leaves " METHOD

const struct known_tracepoint known_methods[] = {
    {"j9vm", 333, TYPE_EVENT, 5, "method_loaded", "Loaded " METHOD " as method %p"},
    {"mt", 0, TYPE_ENTRY, 5, "enter_interpreted",
     "Enters " METHOD " (interpreted) of object 0x%zx"},
    {"mt", 1, TYPE_ENTRY, 5, "enter_compiled", "Enters " METHOD " (compiled) of object 0x%zx"},
    {"mt", 2, TYPE_ENTRY, 5, "enter_native", "Enters " METHOD " (native) of object 0x%zx"},
    {"mt", 3, TYPE_ENTRY, 5, "enter_static_interpreted", "Enters " METHOD " (static, interpreted)"},
    {"mt", 4, TYPE_ENTRY, 5, "enter_static_compiled", "Enters " METHOD " (static, compiled)"},
    {"mt", 5, TYPE_ENTRY, 5, "enter_static_native", "Enters " METHOD " (static, native)"},
    {"mt", 6, TYPE_EXIT, 5, "leave_interpreted", "Leaves " METHOD " (interpreted)"},
    {"mt", 7, TYPE_EXIT, 5, "leave_compiled", "Leaves " METHOD " (compiled)"},
    {"mt", 8, TYPE_EXIT, 5, "leave_native", "Leaves " METHOD " (native)"},
    {"mt", 9, TYPE_EXIT, 5, "leave_static_interpreted", "Leaves " METHOD " (static, interpreted)"},
    {"mt", 10, TYPE_EXIT, 5, "leave_static_compiled", "Leaves " METHOD " (static, compiled)"},
    {"mt", 11, TYPE_EXIT, 5, "leave_static_native", "Leaves " METHOD " (static, native)"},
    {"mt", 12, TYPE_EXIT, 5, "unwind_interpreted", THROWN " (interpreted): %s"},
    {"mt", 13, TYPE_EXIT, 5, "unwind_compiled", THROWN " (compiled): %s"},
    {"mt", 14, TYPE_EXIT, 5, "unwind_native", THROWN " (native): %s"},
    {"mt", 15, TYPE_EXIT, 5, "unwind_static_interpreted", THROWN " (static, interpreted): %s"},
    {"mt", 16, TYPE_EXIT, 5, "unwind_static_compiled", THROWN " (static, compiled): %s"},
    {"mt", 17, TYPE_EXIT, 5, "unwind_static_native", THROWN " (static, native): %s"},
    {"mt", 22, TYPE_EXIT_EXCEPTION, 5, "throw_interpreted", THROWN " (interpreted)"},
    {"mt", 23, TYPE_EXIT_EXCEPTION, 5, "throw_compiled", THROWN " (compiled)"},
    {"mt", 24, TYPE_EXIT_EXCEPTION, 5, "throw_native", THROWN " (native)"},
    {"mt", 25, TYPE_EXIT_EXCEPTION, 5, "throw_static_interpreted", THROWN " (static, interpreted)"},
    {"mt", 26, TYPE_EXIT_EXCEPTION, 5, "throw_static_compiled", THROWN " (static, compiled)"},
    {"mt", 27, TYPE_EXIT_EXCEPTION, 5, "throw_static_native", THROWN " (static, native)"},
    {"mt", 18, TYPE_EVENT, 5, "arguments", "Called on a %.*s at %p with (%s)"},
    {"mt", 19, TYPE_EVENT, 5, "static_arguments", "Called with (%s)"},
    {"mt", 28, TYPE_EVENT, 5, "result", "Returns %s"},
    {"mt", 29, TYPE_EVENT, 5, "exception", "Throws %s"},
    {"mt", 30, TYPE_EVENT, 5, "string_arguments", "Called on the String at %p, %s, with (%s)"},
    {0},
};
