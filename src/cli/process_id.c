#include "cli/process_id.h"

#include "cli/traces.h"
#include "live/containers.h"
#include "live/process_ids.h"
#include "symbols/object_files.h"

#include <stdio.h>

enum status parse_process_id(const char *text, pid_t *pid)
{
    uint64_t number;
    if (!slice_to_decimal(slice_of(text), &number) || number == 0 || number > INT32_MAX)
        return wrong_usage("'%s' is not a process id; 'tdftrace ps' lists them", text);
    *pid = (pid_t)number;
    return has_proc() ? STATUS_DONE : fail("cannot reach process %d: /proc is not mounted", *pid);
}

enum status cannot_reach(pid_t pid, const char *why)
{
    fail("cannot reach process %d: %s", pid, why);
    return fail("'tdftrace ps' lists those that record; under 'tdftrace run' it is the child");
}

void name_code_as_seen_by(pid_t pid)
{
    char root[32];
    snprintf(root, sizeof root, "/proc/%d/root", pid);
    if (sees_other_files(pid))
        object_files_add_root(local_object_files(), root);
    hold_files_of(&local_object_files()->held, pid);
}

enum status open_process(struct remote *remote, const char *pid, bool to_change)
{
    *remote = (struct remote){.fd = -1};
    pid_t number = 0;
    enum status status = parse_process_id(pid, &number);
    const char *fault = status == STATUS_DONE ? remote_open(remote, number, to_change) : NULL;
    return fault ? cannot_reach(number, fault) : status;
}
