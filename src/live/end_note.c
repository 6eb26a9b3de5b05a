#include "live/end_note.h"

#include "export/segment_writer.h"
#include "runtime/collector/folding.h"

#include <stdio.h>
#include <unistd.h>

static void add_number(struct segment_writer *writer, const char *key, uint64_t number)
{
    char value[32];
    snprintf(value, sizeof value, "%ju", (uintmax_t)number);
    segment_add_metadata(writer,
                         &(struct record_draft){.id = RECORD_PROPERTY, .strings = {key, value}});
}

static void add_memory_figures(struct segment_writer *writer, const struct child *child)
{
    const struct memory_figures *figures = &child->memory_at_end;
    if (figures->has_kill_count)
        add_number(writer, figures->is_of_machine ? "machine_oom_kills" : "cgroup_oom_kills",
                   child_oom_kills(child));
    if (figures->limit > 0)
        add_number(writer, "cgroup_memory_limit", figures->limit);
    if (figures->peak > 0)
        add_number(writer, "cgroup_memory_peak", figures->peak);
    add_number(writer, "peak_resident", child->peak_resident);
}

bool needs_end_note(const struct segment_header *header, const struct child *child)
{
    if (child->signal)
        return child->signal == SIGKILL;
    return child->exit_status != 0 || header->ending != ENDING_CLEAN;
}

bool append_end_note(int fd, struct segment_header header, const struct child *child)
{
    uint64_t end;
    if (!stream_make_room(fd, &end) || lseek(fd, (off_t)end, SEEK_SET) < 0)
        return false;
    header.kind = SEGMENT_STREAM;
    /* With no time of its own, this segment leaves what the others say of the process alone. */
    header.end_ns = 0;
    struct segment_writer writer;
    segment_begin(&writer, fd, &header);
    if (child->signal == SIGKILL)
        add_memory_figures(&writer, child);
    else
        add_number(&writer, "exit_status", (uint64_t)child->exit_status);
    bool done = segment_end(&writer);
    if (!done)
        stream_cut_back(fd, end);
    return done;
}
