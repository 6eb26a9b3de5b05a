#include "cli/process_id.h"

enum status open_process(struct remote *remote, const char *pid, bool to_change)
{
    *remote = (struct remote){.fd = -1};
    uint64_t number;
    if (!slice_to_decimal(slice_of(pid), &number) || number == 0 || number > INT32_MAX)
        return wrong_usage("'%s' is not a process id; 'tdftrace ps' lists them", pid);
    const char *fault = remote_open(remote, (long)number, to_change);
    if (!fault)
        return STATUS_DONE;
    fail("cannot reach process %s: %s", pid, fault);
    return fail("'tdftrace ps' lists those that record; under 'tdftrace run' it is the child");
}
