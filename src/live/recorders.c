#include "live/recorders.h"

#include "loader/process_maps.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_listed(const found_files *files, const struct segment_header *header)
{
    for (size_t i = 0; i < files->count; i++) {
        const struct segment_header *known = &files->items[i].header;
        if (known->recording == header->recording && known->kind == SEGMENT_RECORDER &&
            header->kind == SEGMENT_RECORDER)
            return true;
    }
    return false;
}

static void consider(found_files *files, const char *path, enum segment_kind kind)
{
    /* Merely opening a device can have effects. */
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                 ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                 : -1;
    if (fd < 0)
        return;
    struct segment_header header;
    if (read_segment_header(fd, &header) && header.kind == kind && !is_listed(files, &header))
        *VECTOR_PUSH(*files) =
            (struct found_file){duplicate(slice_of(path)), header, file_is_in_use(fd), false};
    close(fd);
}

struct search {
    found_files *files;
    const char *folder;
    const char *prefix;
    enum segment_kind kind;
};

static void visit_entry(int folder, const char *name, void *context)
{
    (void)folder;
    const struct search *search = context;
    char path[PATH_MAX];
    if (slice_starts_with(slice_of(name), search->prefix) &&
        snprintf(path, sizeof path, "%s/%s", search->folder, name) < (int)sizeof path)
        consider(search->files, path, search->kind);
}

void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind)
{
    folder_visit_and_close(open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_entry,
                           &(struct search){files, folder, prefix, kind});
}

void find_in_default_folders(found_files *files)
{
    struct sink path = sink_growing();
    size_t first = files->count;
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        const char *folder = sink_string(&path);
        folder_visit_and_close(open_private_folder(folder, false), visit_entry,
                               &(struct search){files, folder, "", SEGMENT_RECORDER});
    }
    for (size_t i = first; i < files->count; i++)
        files->items[i].is_in_default_folder = true;
    sink_free(&path);
}

struct mapper {
    found_files *files;
    long pid;
};

static bool visit_mapping(const struct maps_line *line, void *context)
{
    const struct mapper *mapper = context;
    if (line->path[0] != '/' || line->is_deleted || line->offset != 0 ||
        !slice_is(line->access, "rw-s"))
        return true;
    /* The process may be in a container, where the name means another file. */
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/proc/%ld/root%s", mapper->pid, line->path);
    struct stat ours;
    struct stat theirs;
    bool is_same = stat(line->path, &ours) == 0 && stat(path, &theirs) == 0 &&
                   ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
    consider(mapper->files, is_same ? line->path : path, SEGMENT_RECORDER);
    return true;
}

void find_mapped_by(found_files *files, long pid)
{
    char path[64];
    char buffer[MAPS_BUFFER_SIZE];
    snprintf(path, sizeof path, "/proc/%ld/maps", pid);
    if (visit_maps(path, buffer, visit_mapping, &(struct mapper){files, pid}))
        errno = 0;
}

static void visit_process(int folder, const char *name, void *files)
{
    (void)folder;
    uint64_t pid;
    if (slice_to_decimal(slice_of(name), &pid))
        find_mapped_by(files, (long)pid);
}

void find_mapped_by_anyone(found_files *files)
{
    folder_visit_and_close(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_process, files);
}

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct found_file *)left)->header.start_ns,
                   ((const struct found_file *)right)->header.start_ns);
}

void sort_by_start(found_files *files)
{
    VECTOR_SORT(*files, by_start);
}

void found_files_free(found_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
    *files = (found_files){0};
}
