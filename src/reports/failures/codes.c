#include "reports/failures/codes.h"

#include <errno.h>
#include <signal.h>

enum system {
    SYSTEM_LINUX,
    SYSTEM_OTHER_UNIX,
    SYSTEM_FOREIGN
};

static enum system system_of(const struct process *process)
{
    struct slice runtime = slice_of(process_property(process, "runtime"));
    if (slice_contains(runtime, "Windows") || slice_contains(runtime, "z/OS"))
        return SYSTEM_FOREIGN;
    bool is_other = slice_contains(runtime, "AIX") || slice_contains(runtime, "Mac");
    return is_other ? SYSTEM_OTHER_UNIX : SYSTEM_LINUX;
}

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
    enum system system = system_of(process);
    /* Every Unix numbers the first 34 alike, but for 11, which is EDEADLK on a Mac. */
    bool is_as_here =
        system == SYSTEM_LINUX || (system == SYSTEM_OTHER_UNIX && code <= ERANGE && code != EAGAIN);
    const char *name = code > 0 && code < 4096 && is_as_here ? strerrorname_np((int)code) : NULL;
    if (!name)
        return put_portable_error(out, code);
    sink_printf(out, "%s (%s)", name, strerrordesc_np((int)code));
    return true;
}

void put_signal(struct sink *out, const struct process *process, uint64_t number)
{
    enum system system = system_of(process);
    bool is_same_on_every_unix =
        number <= SIGTERM && number != SIGBUS && number != SIGUSR1 && number != SIGUSR2;
    bool is_as_here =
        system == SYSTEM_LINUX || (system == SYSTEM_OTHER_UNIX && is_same_on_every_unix);
    const char *name = number < NSIG && is_as_here ? sigabbrev_np((int)number) : NULL;
    if (name)
        sink_printf(out, "SIG%s", name);
    else
        sink_printf(out, "signal %ju", (uintmax_t)number);
}
