#include "base/calendar.h"
#include "base/escape.h"
#include "cli/command.h"
#include "live/recorders.h"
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

static void put_program(struct sink *out, const struct found_file *file)
{
    struct trace trace = {.model.has_given_definitions = true};
    size_t start = sink_size(out);
    int fd = open_found(file, O_RDONLY);
    if (fd >= 0 && trace_add_descriptor(&trace, file->path, fd) && trace.model.processes.count > 0)
        escape_for_terminal(out,
                            slice_of(process_property(trace.model.processes.items[0], "program")));
    sink_pad_right(out, start, 16);
    trace_close(&trace);
    if (fd >= 0)
        close(fd);
}

static const char *state_of(const struct found_file *file)
{
    if (file->is_in_use)
        return "live";
    return file->header.ending == ENDING_CLEAN ? "exited" : "dead";
}

static enum status put_file(struct sink *out, const struct found_file *file)
{
    bool is_removed = cleans && !file->is_in_use;
    sink_printf(out, "%-8u %-8s ", file->header.pid, is_removed ? "removed" : state_of(file));
    put_date_and_time(out, file->header.start_ns / NS_PER_SECOND);
    sink_text(out, "Z  ");
    put_program(out, file);
    sink_char(out, ' ');
    escape_for_terminal(out, slice_of(file->path));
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
        size_t start = sink_size(out);
        escape_for_terminal(out, slice_of(jvm->program));
        sink_pad_right(out, start, 16);
        sink_text(out, " (OpenJ9's own buffers)\n");
    }
    free(jvms.items);
}

static enum status run(struct operands operands)
{
    if (operands.count > 0)
        return wrong_usage("ps takes no operands");
    found_files files = {0};
    find_in_default_folders(&files);
    find_mapped_by_anyone(&files);
    sort_by_start(&files);

    struct sink out = sink_growing();
    sink_printf(&out, "%-8s %-8s %-21s %-16s %s\n", "PID", "STATE", "STARTED", "PROGRAM", "FILE");
    bool has_failed = false;
    for (size_t i = 0; i < files.count; i++) {
        /* Elsewhere, a file that is mapped and not in use is merely being read. */
        if (files.items[i].is_in_use || files.items[i].is_in_default_folder)
            has_failed |= put_file(&out, &files.items[i]) != STATUS_DONE;
    }
    found_files_free(&files);
    put_jvms(&out);
    enum status status = print_and_free(&out);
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
