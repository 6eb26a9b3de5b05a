#include "layout/snap.h"
#include "base/escape.h"
#include "base/file.h"
#include "cli/process_id.h"
#include "cli/traces.h"
#include "export/export.h"
#include "layout/folder.h"
#include "live/jvm_installation.h"
#include "live/naming.h"
#include "live/running_jvm.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *output;

static const struct flag flags[] = {
    {"output", 'o', "FILE", "instead of Snap.<date>.<time>.<pid>.<number>.tdft", .value = &output},
    {0},
};

static bool is_being_written(const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_in_use = fd >= 0 && file_is_in_use(fd);
    if (fd >= 0)
        close(fd);
    return is_in_use;
}

static void choose_name(struct sink *name, uint32_t pid)
{
    sink_text(name, output ? output : "");
    for (uint32_t number = 1; !output && (number == 1 || access(sink_string(name), F_OK) == 0);
         number++) {
        sink_rewind(name, 0);
        put_snap_name(name, pid, number);
    }
}

typedef bool snap_writer(void *source, const struct new_file *file);

static enum status write_snap(const char *path, snap_writer *write, void *source)
{
    if (is_being_written(path))
        return fail("a running process is writing %s; choose another name", path);
    /* A trace is as private as the process that it came from. */
    umask(077);
    struct new_file file;
    if (!new_file_open(&file, path))
        return output ? write_failed(path)
                      : fail("cannot write %s: %s; choose another folder with -o FILE", path,
                             strerror(errno));
    if (write(source, &file))
        return new_file_commit(&file) ? STATUS_DONE : write_failed(path);
    new_file_discard(&file);
    return write_failed(path);
}

static enum status print_name(const char *path)
{
    struct sink line = sink_growing();
    sink_printf(&line, "%s\n", path);
    return print_and_free(&line);
}

static bool write_ring(void *ring, const struct new_file *file)
{
    return snap_take(ring, file->fd, UINT64_MAX);
}

static enum status snap_recorder(struct remote *remote)
{
    struct sink name = sink_growing();
    choose_name(&name, remote->ring.header->segment.pid);
    const char *path = sink_string(&name);
    name_code_as_seen_by((pid_t)remote->pid);
    enum status status = write_snap(path, write_ring, &remote->ring);
    struct stat file;
    /* A pipe or a device cannot be read back. */
    if (status == STATUS_DONE && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
        !append_code_names(path, local_object_files()))
        say("cannot add function names to %s: %s", path, strerror(errno));
    status = status == STATUS_DONE ? print_name(path) : status;
    sink_free(&name);
    return status;
}

static bool write_trace(void *trace, const struct new_file *file)
{
    const struct filter everything = {0};
    return export_archive(&(struct export_job){trace, &everything, file->fd, file});
}

static enum status save_jvm_trace(struct trace *trace)
{
    struct sink name = sink_growing();
    choose_name(&name, trace->model.processes.items[0]->summary.pid);
    enum status status = write_snap(sink_string(&name), write_trace, trace);
    status = status == STATUS_DONE ? print_name(sink_string(&name)) : status;
    sink_free(&name);
    return status;
}

static enum status snap_jvm(struct running_jvm *jvm)
{
    /*
     * Another JVM's definitions, such as those under JAVA_HOME, must not be stored as this one's.
     */
    struct trace trace = {.log.stream = stderr, .model.has_given_definitions = true};
    struct sink lost = sink_growing();
    bool has_definitions =
        add_installed_definitions(&trace.model.catalog, &jvm->process, &jvm->engine);
    bool is_copied = copy_running_jvm(jvm, &trace, &lost);
    if (sink_size(&lost) > 0) {
        struct sink shown = sink_growing();
        escape_for_terminal(&shown, sink_slice(&lost));
        say("warning: %s; another snap may have more", sink_string(&shown));
        sink_free(&shown);
    }
    enum status status =
        is_copied ? save_jvm_trace(&trace) : fail("none of the JVM's trace buffers could be read");
    if (status == STATUS_DONE && !has_definitions)
        say("warning: the JVM's J9TraceFormat.dat was not found, so give it to 'format' with "
            "--defs");
    status = status == STATUS_DONE && sink_size(&lost) > 0 ? STATUS_DAMAGED : status;
    sink_free(&lost);
    trace_close(&trace);
    return status;
}

static enum status snap_without_recorder(pid_t pid, const char *why_no_recorder)
{
    struct running_jvm jvm;
    struct sink why = sink_growing();
    enum jvm_search outcome = running_jvm_open(&jvm, pid, &why);
    enum status status;
    if (outcome == JVM_ABSENT) {
        sink_printf(&why, "%s. Nor does it have the trace buffers of an OpenJ9 JVM",
                    why_no_recorder);
        status = cannot_reach(pid, sink_string(&why));
    } else if (outcome == JVM_OUT_OF_REACH) {
        status = fail("cannot reach process %d: %s", pid, sink_string(&why));
    } else {
        status = snap_jvm(&jvm);
    }
    running_jvm_close(&jvm);
    sink_free(&why);
    return status;
}

static enum status run(struct operands operands)
{
    if (operands.count != 1)
        return wrong_usage("give one process id");
    pid_t pid = 0;
    enum status status = parse_process_id(operands.words[0], &pid);
    if (status != STATUS_DONE)
        return status;
    struct remote remote;
    const char *fault = remote_open(&remote, pid, false);
    if (!fault)
        status = snap_recorder(&remote);
    else
        status = remote.path ? cannot_reach(pid, fault) : snap_without_recorder(pid, fault);
    remote_close(&remote);
    return status;
}

const struct command snap_command = {
    .name = "snap",
    .operands = "PID [-o FILE]",
    .summary = "Copy a running process's recorder, or an OpenJ9 JVM's trace, without stopping it",
    .example = "tdftrace snap 812 -o now.tdft",
    .flags = {flags},
    .run = run,
};
