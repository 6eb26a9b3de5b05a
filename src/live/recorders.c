#include "live/recorders.h"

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

static void visit_and_close(int folder, folder_visitor *visit, void *context)
{
    if (folder < 0)
        return;
    folder_visit(folder, visit, context);
    close(folder);
}

void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind)
{
    visit_and_close(open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_entry,
                    &(struct search){files, folder, prefix, kind});
}

void find_in_default_folders(found_files *files)
{
    struct sink path = sink_growing();
    size_t first = files->count;
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        const char *folder = sink_string(&path);
        visit_and_close(open_private_folder(folder, false), visit_entry,
                        &(struct search){files, folder, "", SEGMENT_RECORDER});
    }
    for (size_t i = first; i < files->count; i++)
        files->items[i].is_in_default_folder = true;
    sink_free(&path);
}

void find_mapped_by(found_files *files, long pid)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/proc/%ld/maps", pid);
    FILE *maps = fopen(path, "re");
    if (!maps)
        return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
        char *name = strchr(line, '/');
        if (!name || !strstr(line, " rw-s 00000000 "))
            continue;
        name[strcspn(name, "\n")] = '\0';
        /* The process may be in a container, where the name means another file. */
        snprintf(path, sizeof path, "/proc/%ld/root%s", pid, name);
        struct stat ours;
        struct stat theirs;
        bool is_same = stat(name, &ours) == 0 && stat(path, &theirs) == 0 &&
                       ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
        consider(files, is_same ? name : path, SEGMENT_RECORDER);
    }
    free(line);
    fclose(maps);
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
    visit_and_close(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_process, files);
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
