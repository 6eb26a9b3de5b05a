#include "live/aftermath.h"

#include "base/calendar.h"
#include "base/io.h"
#include "base/other_root.h"
#include "live/end_note.h"
#include "live/fold.h"
#include "live/folder_search.h"
#include "runtime/files/file_names.h"

#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

static void keep_only_run(found_files *files, uint64_t token)
{
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].header.run_token == token)
            files->items[kept++] = files->items[i];
        else
            free(files->items[i].path);
    }
    files->count = kept;
    sort_by_start(files);
}

/* Every name made from a pattern keeps its beginning, up to the first dot or placeholder. */
static void find_like(found_files *files, const char *pattern, enum segment_kind kind)
{
    char *folder = duplicate(slice_of(pattern));
    const char *slash = strrchr(pattern, '/');
    const char *name = slash ? slash + 1 : pattern;
    char *prefix = duplicate((struct slice){name, strcspn(name, ".%#")});
    find_in_folder(files, dirname(folder), prefix, kind);
    free(prefix);
    free(folder);
}

void find_recorders_of_run(found_files *files, uint64_t token, const struct startup *startup)
{
    find_in_default_folders(files);
    if (startup->ring.pattern[0])
        find_like(files, startup->ring.pattern, SEGMENT_RECORDER);
    keep_only_run(files, token);
}

void find_streams_of_run(found_files *files, uint64_t token, const char *output)
{
    find_like(files, output, SEGMENT_STREAM);
    keep_only_run(files, token);
}

/*
 * A child's name is the output's with numbers before the extension. Any other is the user's copy.
 */
static bool is_named_after(const char *path, const char *output)
{
    char buffer[PATH_BUFFER_SIZE];
    char extension[EXTENSION_SIZE];
    struct sink stem = sink_over(buffer, sizeof buffer);
    sink_text(&stem, strrchr(output, '/'));
    size_t stem_size = take_extension(&stem, extension);
    const char *name = strrchr(path, '/');
    if (strncmp(name, buffer, stem_size) != 0)
        return false;
    const char *rest = name + stem_size;
    while (rest[0] == '.' && ascii_is_digit(rest[1])) {
        rest += 1 + strspn(rest + 1, "0123456789");
        if (strcmp(rest, extension) == 0)
            return true;
    }
    return false;
}

void find_children_of_output(found_files *files, const char *output)
{
    char absolute[PATH_MAX];
    /* To realpath, a container's root would be our own. */
    bool is_in_container = root_prefix_size(output) > 0 && output[root_prefix_size(output)];
    if (is_in_container ? !slice_copy(absolute, sizeof absolute, slice_of(output))
                        : !realpath(output, absolute))
        return;
    find_like(files, absolute, SEGMENT_STREAM);
    struct segment_header own = {0};
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(strrchr(files->items[i].path, '/'), strrchr(absolute, '/')) == 0)
            own = files->items[i].header;
    }
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const struct found_file *file = &files->items[i];
        if (own.run_token != 0 && file->header.run_token == own.run_token && file->is_ours &&
            file->header.recording != own.recording && is_named_after(file->path, absolute))
            files->items[kept++] = *file;
        else
            free(file->path);
    }
    files->count = kept;
}

static void note_signal(int fd, struct segment_header *header, int signal)
{
    if (header->ending != ENDING_ASSERTION)
        header->ending = ENDING_SIGNAL;
    header->signal = (uint32_t)signal;
    header->end_ns = clock_ns(CLOCK_REALTIME);
    write_all(fd, header, sizeof *header);
}

const struct found_file *note_death(found_files *files, const struct child *child)
{
    struct found_file *own = NULL;
    /* After an exec, the same pid has a second file. */
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].header.pid == (uint32_t)child->pid && !files->items[i].is_in_use)
            own = &files->items[i];
    }
    /* A stream that lacks its last events must not seem to reach the end. */
    bool holds_end = own && (own->header.kind == SEGMENT_RECORDER || stream_has_end(own));
    int fd = holds_end ? open_found(own, O_RDWR) : -1;
    if (fd < 0)
        return own;
    if (child->signal)
        note_signal(fd, &own->header, child->signal);
    if (needs_end_note(&own->header, child))
        append_end_note(fd, own->header, child);
    close(fd);
    return own;
}
