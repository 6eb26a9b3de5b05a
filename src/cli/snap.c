#include "layout/snap.h"
#include "base/file.h"
#include "cli/process_id.h"
#include "cli/traces.h"
#include "layout/folder.h"
#include "live/naming.h"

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

static enum status write_snap(const struct remote *remote, const char *path)
{
    if (is_being_written(path))
        return fail("a running process is writing %s; choose another name", path);
    /* A trace is as private as the recorder that it came from. */
    umask(077);
    struct new_file file;
    if (!new_file_open(&file, path))
        return write_failed(path);
    if (!snap_take(&remote->ring, file.fd, UINT64_MAX)) {
        new_file_discard(&file);
        return write_failed(path);
    }
    if (!new_file_commit(&file))
        return write_failed(path);
    struct stat status;
    /* A pipe or a device cannot be read back. */
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        !append_code_names(path, local_object_files()))
        say("cannot add function names to %s: %s", path, strerror(errno));
    struct sink line = sink_growing();
    sink_printf(&line, "%s\n", path);
    return print_and_free(&line);
}

static enum status run(struct operands operands)
{
    if (operands.count != 1)
        return wrong_usage("give one process id");
    struct remote remote;
    enum status status = open_process(&remote, operands.words[0], false);
    struct sink name = sink_growing();
    sink_text(&name, output ? output : "");
    for (uint32_t number = 1;
         status == STATUS_DONE && !output && (number == 1 || access(sink_string(&name), F_OK) == 0);
         number++) {
        sink_rewind(&name, 0);
        put_snap_name(&name, remote.ring.header->segment.pid, number);
    }
    if (status == STATUS_DONE) {
        hold_files_of(&local_object_files()->held, remote.pid);
        status = write_snap(&remote, sink_string(&name));
    }
    sink_free(&name);
    remote_close(&remote);
    return status;
}

const struct command snap_command = {
    .name = "snap",
    .operands = "PID [-o FILE]",
    .summary = "Copy a running process's recorder without stopping it",
    .example = "tdftrace snap 812 -o now.tdft",
    .flags = {flags},
    .run = run,
};
