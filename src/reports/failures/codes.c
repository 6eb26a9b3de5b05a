#include "reports/failures/codes.h"

#include "reports/common/systems.h"

#include <errno.h>

static bool put_portable_error(struct sink *out, int64_t code)
{
    /* From -100 down. The errno is given where only one maps to the code. */
    static const struct {
        const char *name;
        const char *words;
    } errors[] = {
        {NULL, "the operation failed"},
        {NULL, "end of file"},
        {NULL, "no permission"},
        {NULL, "not found"},
        {"ENAMETOOLONG", "name too long"},
        {"ENOSPC", "disk full"},
        {"EEXIST", "already exists"},
        {NULL, "system limit"},
        {"ENOENT", "no such file"},
        {"ENOTDIR", "not a directory"},
        {"ELOOP", "too many symbolic links"},
    };
    uint64_t index = (uint64_t)-100 - (uint64_t)code;
    if (index >= COUNT_OF(errors))
        sink_printf(out, "error %jd", (intmax_t)code);
    else if (errors[index].name)
        sink_printf(out, "%s (%s, %jd)", errors[index].name, errors[index].words, (intmax_t)code);
    else
        sink_printf(out, "%s (%jd)", errors[index].words, (intmax_t)code);
    return index < COUNT_OF(errors);
}

bool put_error(struct sink *out, const struct process *process, int64_t code)
{
    enum system system = system_of_process(process);
    bool is_other_unix = system == SYSTEM_AIX || system == SYSTEM_MACOS;
    /* Every Unix numbers the first 34 alike, but for 11, which is EDEADLK on a Mac. */
    bool is_as_here = system == SYSTEM_LINUX || (is_other_unix && code <= ERANGE && code != EAGAIN);
    const char *name = code > 0 && code < 4096 && is_as_here ? strerrorname_np((int)code) : NULL;
    if (!name)
        return put_portable_error(out, code);
    sink_printf(out, "%s (%s)", name, strerrordesc_np((int)code));
    return true;
}

void put_signal(struct sink *out, const struct process *process, uint64_t number)
{
    const char *name = signal_abbreviation(system_of_process(process), number);
    if (name)
        sink_printf(out, "SIG%s", name);
    else
        sink_printf(out, "signal %ju", (uintmax_t)number);
}
