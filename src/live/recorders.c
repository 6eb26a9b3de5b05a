#include "live/recorders.h"

#include "base/io.h"
#include "loader/process_maps.h"
#include "runtime/collector/descriptors.h"
#include "runtime/files/leftovers.h"
#include "runtime/files/spare.h"
#include "runtime/streaming/scribe_link.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define ANYONE ((uid_t)-1)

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

/* Merely opening a device can have effects, so the file is pinned and looked at first. */
static int open_regular(const char *path, int access, struct stat *status)
{
    const int flags = access | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int pinned = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (pinned < 0)
        return -1;
    int fd = -1;
    errno = ENOENT;
    if (fstat(pinned, status) == 0 && S_ISREG(status->st_mode)) {
        char buffer[DESCRIPTOR_PATH_SIZE];
        fd = open(descriptor_path(pinned, buffer), flags);
        /* There is no /proc. */
        if (fd < 0 && errno == ENOENT && status->st_uid == geteuid())
            fd = open(path, flags | O_NOFOLLOW);
    }
    int error = errno;
    close(pinned);
    errno = error;
    return fd;
}

int open_found(const struct found_file *file, int access)
{
    struct stat status;
    int fd = open_regular(file->path, access, &status);
    if (fd < 0 || (status.st_dev == file->device && status.st_ino == file->inode &&
                   status.st_uid == file->owner))
        return fd;
    close(fd);
    errno = ENOENT;
    return -1;
}

bool remove_found(const struct found_file *file)
{
    int fd = open_found(file, O_RDONLY);
    if (fd < 0)
        return false;
    bool is_removed = remove_unused_file(fd, file->path);
    int error = errno;
    close(fd);
    errno = error;
    return is_removed;
}

struct search {
    found_files *files;
    const char *folder;
    const char *prefix;
    enum segment_kind kind;
    uid_t owner;
};

static bool has_scribe(int fd)
{
    struct scribe_link link;
    return read_all_at(fd, &link, sizeof link, LINK_OFFSET) && link.is_ready && !link.error;
}

static void consider(const struct search *search, const char *path)
{
    struct stat status;
    int fd = open_regular(path, O_RDONLY, &status);
    if (fd < 0)
        return;
    /* The lock comes first, so that the header of a file that is not in use is its last. */
    struct found_file file = {.device = status.st_dev,
                              .inode = status.st_ino,
                              .owner = status.st_uid,
                              .is_ours = status.st_uid == geteuid(),
                              .is_in_use = file_is_in_use(fd)};
    if ((search->owner == ANYONE || search->owner == file.owner) &&
        read_segment_header(fd, &file.header) && file.header.kind == search->kind &&
        !is_spare(&file.header) && !is_listed(search->files, &file.header)) {
        file.path = duplicate(slice_of(path));
        file.has_scribe = search->kind == SEGMENT_RECORDER && has_scribe(fd);
        *VECTOR_PUSH(*search->files) = file;
    }
    close(fd);
}

static bool join_path(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static void visit_entry(int folder, const char *name, void *context)
{
    (void)folder;
    const struct search *search = context;
    char path[PATH_MAX];
    if (slice_starts_with(slice_of(name), search->prefix) && join_path(path, search->folder, name))
        consider(search, path);
}

static void search_folder(struct search search, folder_visitor *visit)
{
    folder_visit_and_close(open(search.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit, &search);
}

void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind)
{
    search_folder((struct search){files, folder, prefix, kind, ANYONE}, visit_entry);
}

/* Only a user's own files count, in a folder that is that user's own and bears the user's number.
 */
static void visit_users_folder(int parent, const char *name, void *context)
{
    const struct search *search = context;
    struct stat status;
    char expected[32];
    char path[PATH_MAX];
    if (!slice_starts_with(slice_of(name), "tdftrace-") ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid == geteuid())
        return;
    snprintf(expected, sizeof expected, "tdftrace-%u", status.st_uid);
    if (strcmp(name, expected) == 0 && join_path(path, search->folder, name))
        search_folder((struct search){search->files, path, "", SEGMENT_RECORDER, status.st_uid},
                      visit_entry);
}

static void visit_runtime_folder(int parent, const char *name, void *context)
{
    (void)parent;
    const struct search *search = context;
    char path[PATH_MAX];
    if (ascii_is_digit(*name) && join_path(path, search->folder, name))
        search_folder((struct search){.files = search->files, .folder = path}, visit_users_folder);
}

void find_in_default_folders(found_files *files)
{
    struct sink path = sink_growing();
    size_t first = files->count;
    bool is_root = geteuid() == 0;
    unsigned choice = 0;
    for (; default_folder(choice, &path); choice++) {
        const char *folder = sink_string(&path);
        folder_visit_and_close(open_private_folder(folder, false), visit_entry,
                               &(struct search){files, folder, "", SEGMENT_RECORDER, ANYONE});
        sink_rewind(&path, (size_t)(strrchr(folder, '/') - folder));
        if (is_root)
            search_folder((struct search){.files = files, .folder = sink_string(&path)},
                          visit_users_folder);
    }
    /* Unless TDFTRACE_DIR leaves no choice, each user's XDG_RUNTIME_DIR is one. */
    if (is_root && choice > 1)
        search_folder((struct search){.files = files, .folder = "/run/user"}, visit_runtime_folder);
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
    consider(&(struct search){.files = mapper->files, .kind = SEGMENT_RECORDER, .owner = ANYONE},
             is_same ? line->path : path);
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

struct found_file *find_recording(const found_files *files, uint64_t recording)
{
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].header.recording == recording)
            return &files->items[i];
    }
    return NULL;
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
