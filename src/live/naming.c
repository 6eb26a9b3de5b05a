#include "live/naming.h"

#include "export/code_names.h"
#include "live/fold.h"
#include "reader/warnings.h"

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

bool append_code_names(const char *path, struct object_files *files)
{
    uint64_t end;
    int fd = open_for_more_segments(path, &end);
    if (fd < 0)
        return false;
    struct trace trace = {.log.stream = stderr,
                          .model = {.has_given_definitions = true, .namer = &files->namer}};
    bool done = lseek(fd, (off_t)end, SEEK_SET) >= 0 && trace_add_file(&trace, path);
    trace_finish(&trace);
    for (size_t i = 0; done && i < trace.model.processes.count; i++) {
        const struct process *process = trace.model.processes.items[i];
        done = process->code.mappings.count == 0 || append_segment(fd, &trace, process);
    }
    warn_about_names(&trace);
    trace_close(&trace);
    return close(fd) == 0 && done;
}
