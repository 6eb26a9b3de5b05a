#include "cli/run_files.h"

#include "live/aftermath.h"
#include "live/containers.h"
#include "live/folder_search.h"
#include "live/process_search.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_OUTPUT "probed.tdft"

const char *default_output(void)
{
    static char buffer[PATH_BUFFER_SIZE];
    if (access(".", W_OK) == 0 || access(DEFAULT_OUTPUT, W_OK) == 0)
        return DEFAULT_OUTPUT;
    struct sink path = sink_over(buffer, sizeof buffer);
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        int folder = open_private_folder(sink_string(&path), true);
        if (folder < 0)
            continue;
        close(folder);
        if (access(buffer, W_OK) == 0) {
            sink_text(&path, "/" DEFAULT_OUTPUT);
            return sink_string(&path);
        }
    }
    return NULL;
}

bool trace_add_found(struct trace *trace, const struct found_file *file)
{
    int fd = open_found(file, O_RDONLY);
    if (fd < 0) {
        say("%s: %s", file->path, strerror(errno));
        return false;
    }
    bool is_added = trace_add_descriptor(trace, file->path, fd);
    close(fd);
    return is_added;
}

/* Opening a pipe would take what is meant for the reader. */
static bool is_stream_of_run(const char *path, struct segment_header *header)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool has_header = read_segment_header(fd, header);
    close(fd);
    return has_header && header->kind == SEGMENT_STREAM && header->run_token != 0;
}

static void add_ring(struct trace *trace, const struct segment_header *stream)
{
    found_files rings = {0};
    find_mapped_by(&rings, stream->pid);
    find_in_default_folders(&rings);
    const struct found_file *ring = find_recording(&rings, stream->recording);
    /* The pid and the folder may be a container's. */
    struct survey survey = {0};
    if (!ring) {
        survey_take(&survey);
        ring = find_recording(&survey.files, stream->recording);
    }
    if (ring)
        trace_add_found(trace, ring);
    survey_free(&survey);
    found_files_free(&rings);
}

void add_rings_of_deferred_streams(struct trace *trace, struct operands paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        struct segment_header header;
        if (is_stream_of_run(paths.words[i], &header) && (header.flags & SEGMENT_IS_DEFERRED) &&
            !(header.flags & SEGMENT_HOLDS_END))
            add_ring(trace, &header);
    }
}

static bool is_lone_parent(struct operands paths, struct segment_header *header)
{
    return paths.count == 1 && is_stream_of_run(paths.words[0], header) && header->parent_pid == 0;
}

void say_if_children_are_left_out(struct operands paths)
{
    struct segment_header header;
    found_files children = {0};
    if (is_lone_parent(paths, &header))
        find_children_of_output(&children, paths.words[0]);
    if (children.count > 0)
        say("this leaves out the program's children; to include them, also give the files like %s",
            basename(children.items[0].path));
    found_files_free(&children);
}

struct operands with_children(struct operands paths, found_files *children, word_list *words)
{
    struct segment_header header;
    if (!is_lone_parent(paths, &header) || !(header.flags & SEGMENT_IS_DEFERRED))
        return paths;
    find_children_of_output(children, paths.words[0]);
    *VECTOR_PUSH(*words) = paths.words[0];
    for (size_t i = 0; i < children->count; i++)
        *VECTOR_PUSH(*words) = children->items[i].path;
    return (struct operands){(char **)words->items, words->count};
}
