#include "reports/common/library_frames.h"

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++) {
        if (strncmp(text, *starts, strlen(*starts)) == 0)
            return true;
    }
    return false;
}

/* A template's demangled name has its return type in front. */
static const char *past_return_type(const char *name)
{
    const char *start = name;
    int depth = 0;
    for (const char *at = name; *at && (depth > 0 || *at != '('); at++) {
        if (depth == 0 && strncmp(at, "operator", strlen("operator")) == 0)
            break;
        depth += (*at == '<') - (*at == '>');
        if (depth == 0 && *at == ' ')
            start = at + 1;
    }
    return start;
}

static bool is_standard_name(const char *name)
{
    static const char *const starts[] = {"std::", "__", "_M_", "_S_", "_Unwind_", NULL};
    return starts_with_any(past_return_type(name), starts);
}

/* Fortified headers wrap libc's functions, and a template of a local type has no namespace. */
static bool is_standard_header(const char *line)
{
    static const char *const starts[] = {
        "string_fortified.h:", "stdio2.h:",   "unistd.h:",         "stdlib.h:",
        "wchar2.h:",           "poll2.h:",    "socket2.h:",        "std_function.h:",
        "std_thread.h:",       "stl_algo.h:", "predefined_ops.h:", NULL};
    const char *file = basename(line);
    bool has_no_suffix = !strchr(file, '.') && file[0] >= 'a' && file[0] <= 'z';
    return has_no_suffix || starts_with_any(file, starts);
}

bool is_standard_code(const struct frame *frame)
{
    return (frame->source.function && is_standard_name(frame->source.function)) ||
           (frame->source.line && is_standard_header(frame->source.line));
}
