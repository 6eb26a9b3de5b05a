#include "live/found_files.h"

#include "base/io.h"
#include "base/other_root.h"
#include "runtime/collector/descriptors.h"
#include "runtime/files/leftovers.h"
#include "runtime/files/spare.h"
#include "runtime/streaming/scribe_link.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct found_file *find_listed(const found_files *files, const struct segment_header *header)
{
    for (size_t i = 0; i < files->count; i++) {
        const struct segment_header *known = &files->items[i].header;
        if (known->recording == header->recording && known->kind == SEGMENT_RECORDER &&
            header->kind == SEGMENT_RECORDER)
            return &files->items[i];
    }
    return NULL;
}

static int pin(const char *path)
{
    if (root_prefix_size(path) > 0)
        return pin_through_proc(path);
    struct slice rest = slice_of(path);
    bool is_kernels_link = slice_take_prefix(&rest, "/proc/") &&
                           slice_take_digits(&rest).size > 0 &&
                           slice_take_prefix(&rest, "/" MAPPED_FILES);
    return open(path, O_PATH | O_CLOEXEC | (is_kernels_link ? 0 : O_NOFOLLOW));
}

/* Merely opening a device can have effects, so the file is pinned and looked at first. */
static int open_regular(const char *path, int access, struct stat *status)
{
    const int flags = access | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int pinned = pin(path);
    if (pinned < 0)
        return -1;
    int fd = -1;
    errno = ENOENT;
    if (fstat(pinned, status) == 0 && S_ISREG(status->st_mode)) {
        char buffer[DESCRIPTOR_PATH_SIZE];
        fd = open(descriptor_path(pinned, buffer), flags);
        /* There is no /proc. */
        if (fd < 0 && errno == ENOENT && status->st_uid == geteuid() && root_prefix_size(path) == 0)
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

static bool has_scribe(int fd)
{
    struct scribe_link link;
    return read_all_at(fd, &link, sizeof link, LINK_OFFSET) && link.is_ready && !link.error;
}

struct found_file *add_if_wanted(found_files *files, const char *path, struct wanted_file wanted)
{
    struct stat status;
    int fd = open_regular(path, O_RDONLY, &status);
    if (fd < 0)
        return NULL;
    /* The lock comes first, so that the header of a file that is not in use is its last. */
    struct found_file file = {.device = status.st_dev,
                              .inode = status.st_ino,
                              .owner = status.st_uid,
                              .is_ours = status.st_uid == geteuid(),
                              .is_in_use = file_is_in_use(fd)};
    bool is_the_file = (wanted.owner == ANYONE || wanted.owner == file.owner) &&
                       (wanted.inode == 0 || wanted.inode == file.inode);
    bool is_wanted = is_the_file && read_segment_header(fd, &file.header) &&
                     file.header.kind == wanted.kind && !is_spare(&file.header);
    struct found_file *entry = is_wanted ? find_listed(files, &file.header) : NULL;
    if (is_wanted && !entry) {
        file.path = duplicate(slice_of(path));
        file.has_scribe = wanted.kind == SEGMENT_RECORDER && has_scribe(fd);
        entry = VECTOR_PUSH(*files);
        *entry = file;
    } else if (entry && file.is_in_use && !entry->is_in_use) {
        /* What was listed is a copy of this one. */
        free(entry->path);
        file.path = duplicate(slice_of(path));
        *entry = file;
    }
    close(fd);
    errno = is_the_file ? EBADMSG : ENOENT;
    return entry;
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
