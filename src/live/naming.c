#include "live/naming.h"

#include "export/code_names.h"
#include "reader/warnings.h"
#include "runtime/collector/folding.h"

#include <fcntl.h>
#include <unistd.h>

static bool append_segment(int fd, struct trace *trace, const struct process *process)
{
    struct segment_header header = process->summary;
    /* With no time of its own, this segment leaves what the others say of the process alone. */
    header.end_ns = 0;
    struct segment_writer writer;
    segment_begin(&writer, fd, &header);
    write_code_names(&writer, trace, process);
    return segment_end(&writer);
}

static bool append_to(int fd, const char *path, struct object_files *files)
{
    uint64_t end;
    if (!stream_make_room(fd, &end))
        return false;
    struct trace trace = {.log.stream = stderr,
                          .model = {.has_given_definitions = true, .namer = &files->namer}};
    bool done = lseek(fd, (off_t)end, SEEK_SET) >= 0 && trace_add_descriptor(&trace, path, fd);
    trace_finish(&trace);
    for (size_t i = 0; done && i < trace.model.processes.count; i++) {
        const struct process *process = trace.model.processes.items[i];
        done = process->code.mappings.count == 0 || append_segment(fd, &trace, process);
    }
    warn_about_names(&trace);
    trace_close(&trace);
    if (!done)
        stream_cut_back(fd, end);
    return done;
}

bool append_code_names(const char *path, struct object_files *files)
{
    int fd = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool done = append_to(fd, path, files);
    return close(fd) == 0 && done;
}
