#include "base/calendar.h"
#include "base/escape.h"
#include "base/other_root.h"
#include "cli/command.h"
#include "live/containers.h"
#include "live/process_ids.h"
#include "live/process_search.h"
#include "live/running_jvm.h"
#include "reader/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool cleans;

static const struct flag flags[] = {
    {"clean", 0, NULL, "remove the files that dead processes left in the default folder",
     .is_set = &cleans},
    {0},
};

/* What a recorder says of its process. */
struct description {
    char program[256];
    char host[256];
    bool has_other_pids;
};

static struct description describe(const struct found_file *file)
{
    struct description description = {0};
    struct trace trace = {.model.has_given_definitions = true};
    const char *pid_namespace = NULL;
    int fd = open_found(file, O_RDONLY);
    if (fd >= 0 && trace_add_descriptor(&trace, file->path, fd) &&
        trace.model.processes.count > 0) {
        const struct process *process = trace.model.processes.items[0];
        slice_copy(description.program, sizeof description.program,
                   slice_of(process_property(process, "program")));
        slice_copy(description.host, sizeof description.host,
                   slice_of(process_property(process, "host")));
        pid_namespace = process_property(process, "pid_namespace");
    }
    char ours[NAMESPACE_NAME_SIZE];
    name_our_pid_namespace(ours);
    if (file->pid != 0)
        description.has_other_pids = (uint32_t)file->pid != file->header.pid;
    else if (pid_namespace && *ours)
        description.has_other_pids = strcmp(pid_namespace, ours) != 0;
    else
        description.has_other_pids = file->is_in_use || root_prefix_size(file->path) > 0;
    trace_close(&trace);
    if (fd >= 0)
        close(fd);
    return description;
}

static void put_program(struct sink *out, const char *program)
{
    size_t start = sink_size(out);
    escape_for_terminal(out, slice_of(program));
    sink_pad_right(out, start, 16);
}

static void put_container(struct sink *out, uint32_t own_pid, const char *host)
{
    if (own_pid != 0)
        sink_printf(out, " (pid %u in ", own_pid);
    else
        sink_text(out, " (in ");
    escape_for_terminal(out, slice_of(*host ? host : "a container"));
    sink_char(out, ')');
}

static const char *state_of(const struct found_file *file)
{
    if (file->is_in_use)
        return "live";
    return file->header.ending == ENDING_CLEAN ? "exited" : "dead";
}

/* A container's own pid would mean another process here. */
static void put_pid(struct sink *out, const struct found_file *file, bool has_other_pids)
{
    size_t start = sink_size(out);
    if (file->pid == 0 && has_other_pids)
        sink_char(out, '-');
    else
        sink_unsigned(out, file->pid != 0 ? (uint32_t)file->pid : file->header.pid);
    sink_pad_right(out, start, 8);
}

static bool is_containers_leftover(const struct found_file *file)
{
    return !file->is_in_use && root_prefix_size(file->path) > 0;
}

static enum status put_file(struct sink *out, const struct found_file *file)
{
    bool is_removed = cleans && !file->is_in_use && !is_containers_leftover(file);
    struct description description = describe(file);
    put_pid(out, file, description.has_other_pids);
    sink_printf(out, " %-8s ", is_removed ? "removed" : state_of(file));
    put_date_and_time(out, file->header.start_ns / NS_PER_SECOND);
    sink_text(out, "Z  ");
    put_program(out, description.program);
    sink_char(out, ' ');
    escape_for_terminal(out, slice_of(file->path));
    if (description.has_other_pids)
        put_container(out, file->header.pid, description.host);
    sink_char(out, '\n');
    return is_removed && !remove_found(file)
               ? fail("cannot remove %s: %s", file->path, strerror(errno))
               : STATUS_DONE;
}

static bool has_recorder(pid_t pid)
{
    found_files files = {0};
    find_mapped_by(&files, pid);
    bool has_one = false;
    for (size_t i = 0; i < files.count; i++)
        has_one |= files.items[i].is_in_use;
    found_files_free(&files);
    return has_one;
}

static void put_jvms(struct sink *out)
{
    jvm_list jvms = {0};
    find_running_jvms(&jvms);
    for (size_t i = 0; i < jvms.count; i++) {
        const struct listed_jvm *jvm = &jvms.items[i];
        if (has_recorder(jvm->pid))
            continue;
        sink_printf(out, "%-8d %-8s ", jvm->pid, "live");
        put_date_and_time(out, jvm->start_ns / NS_PER_SECOND);
        sink_text(out, "Z  ");
        put_program(out, jvm->program);
        sink_text(out, " (OpenJ9's own buffers)");
        pid_t own_pid = own_pid_of(jvm->pid);
        if (own_pid != jvm->pid) {
            char host[256];
            read_host_name_of(jvm->pid, host, sizeof host);
            put_container(out, (uint32_t)own_pid, host);
        }
        sink_char(out, '\n');
    }
    free(jvms.items);
}

static enum status run(struct operands operands)
{
    if (operands.count > 0)
        return wrong_usage("ps takes no operands");
    struct survey survey;
    survey_take(&survey);
    sort_by_start(&survey.files);

    struct sink out = sink_growing();
    sink_printf(&out, "%-8s %-8s %-21s %-16s %s\n", "PID", "STATE", "STARTED", "PROGRAM", "FILE");
    bool has_failed = false;
    bool has_containers_leftovers = false;
    for (size_t i = 0; i < survey.files.count; i++) {
        const struct found_file *file = &survey.files.items[i];
        /* Elsewhere, a file that is mapped and not in use is merely being read. */
        if (!file->is_in_use && !file->is_in_default_folder)
            continue;
        has_failed |= put_file(&out, file) != STATUS_DONE;
        has_containers_leftovers |= is_containers_leftover(file);
    }
    put_jvms(&out);
    enum status status = print_and_free(&out);
    if (cleans && has_containers_leftovers)
        say("the files inside containers stay; remove them there");
    if (why_survey_is_partial(&survey))
        say("%s", why_survey_is_partial(&survey));
    survey_free(&survey);
    return has_failed ? STATUS_FAILED : status;
}

const struct command ps_command = {
    .name = "ps",
    .operands = "[--clean]",
    .summary = "List running recorders and OpenJ9 JVMs, and the files that dead ones left",
    .example = "tdftrace ps --clean",
    .flags = {flags},
    .run = run,
};
