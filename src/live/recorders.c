#include "live/recorders.h"

#include "base/io.h"
#include "base/other_root.h"
#include "live/process_ids.h"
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

/* Under /proc/PID, it has a link to each mapped file. */
#define MAPPED_FILES "map_files/"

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

struct search {
    found_files *files;
    const char *folder;
    const char *prefix;
    enum segment_kind kind;
    uid_t owner;
    ino_t inode;      /* 0: any */
    size_t *refusals; /* may be null */
};

static bool has_scribe(int fd)
{
    struct scribe_link link;
    return read_all_at(fd, &link, sizeof link, LINK_OFFSET) && link.is_ready && !link.error;
}

/* Gives the file's entry, which may be an earlier one. Else null, with EBADMSG if it is of another
 * kind. */
static struct found_file *consider(const struct search *search, const char *path)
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
    bool is_the_file = (search->owner == ANYONE || search->owner == file.owner) &&
                       (search->inode == 0 || search->inode == file.inode);
    bool is_wanted = is_the_file && read_segment_header(fd, &file.header) &&
                     file.header.kind == search->kind && !is_spare(&file.header);
    struct found_file *entry = is_wanted ? find_listed(search->files, &file.header) : NULL;
    if (is_wanted && !entry) {
        file.path = duplicate(slice_of(path));
        file.has_scribe = search->kind == SEGMENT_RECORDER && has_scribe(fd);
        entry = VECTOR_PUSH(*search->files);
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

static int open_folder(const char *path)
{
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    if (root_prefix_size(path) == 0)
        return open(path, flags);
    int pinned = pin_through_proc(path);
    if (pinned < 0)
        return -1;
    int folder = openat(pinned, ".", flags);
    int error = errno;
    close(pinned);
    errno = error;
    return folder;
}

static void search_folder(struct search search, folder_visitor *visit)
{
    int folder = open_folder(search.folder);
    if (folder < 0 && errno == EACCES && search.refusals)
        ++*search.refusals;
    folder_visit_and_close(folder, visit, &search);
}

void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind)
{
    search_folder(
        (struct search){
            .files = files, .folder = folder, .prefix = prefix, .kind = kind, .owner = ANYONE},
        visit_entry);
}

/*
 * Only a user's own files count, in a folder that is that user's own and bears the user's number.
 * A user namespace gives the user another number, in a container or on a volume of one.
 */
static void visit_users_folder(int parent, const char *name, void *context)
{
    struct search search = *(const struct search *)context;
    struct slice number = slice_of(name);
    uint64_t user;
    struct stat status;
    char path[PATH_MAX];
    if (!slice_take_prefix(&number, "tdftrace-") || !slice_to_decimal(number, &user) ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode) ||
        !join_path(path, search.folder, name))
        return;
    bool is_in_container = root_prefix_size(path) > 0;
    bool is_ours = status.st_uid == geteuid();
    bool may_count = user == status.st_uid ? !is_ours : has_chosen_folder();
    if (!is_in_container && (!may_count || (!is_ours && geteuid() != 0)))
        return;
    search.folder = path;
    search.prefix = "";
    search.kind = SEGMENT_RECORDER;
    search.owner = status.st_uid;
    search_folder(search, visit_entry);
}

size_t find_in_users_folders(found_files *files, const char *parent)
{
    size_t refusals = 0;
    size_t first = files->count;
    search_folder((struct search){.files = files, .folder = parent, .refusals = &refusals},
                  visit_users_folder);
    for (size_t i = first; i < files->count; i++)
        files->items[i].is_in_default_folder = true;
    return refusals;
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
        struct search search = {.files = files,
                                .folder = folder,
                                .prefix = "",
                                .kind = SEGMENT_RECORDER,
                                .owner = ANYONE};
        folder_visit_and_close(open_private_folder(folder, false), visit_entry, &search);
        sink_rewind(&path, (size_t)(strrchr(folder, '/') - folder));
        if (is_root || has_chosen_folder())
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
    pid_t pid;
    file_locks *locks; /* read at first need */
    bool was_refused;
};

static struct found_file *consider_mapped(struct mapper *mapper, const char *path, ino_t inode)
{
    struct search search = {
        .files = mapper->files, .kind = SEGMENT_RECORDER, .owner = ANYONE, .inode = inode};
    return consider(&search, path);
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat first;
    struct stat second;
    int pinned = pin_through_proc(other_path);
    if (pinned < 0)
        return false;
    bool is_same = fstat(pinned, &first) == 0 && stat(path, &second) == 0 &&
                   first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    close(pinned);
    return is_same;
}

static bool has_our_mounts(pid_t pid)
{
    char path[64];
    struct stat ours;
    struct stat theirs;
    snprintf(path, sizeof path, "/proc/%d/ns/mnt", pid);
    return stat("/proc/self/ns/mnt", &ours) == 0 && stat(path, &theirs) == 0 &&
           ours.st_ino == theirs.st_ino;
}

/* The kernel names a file from the top of its mount namespace, which a chroot does not move. */
static const char *within_own_root(pid_t pid, const char *path)
{
    char link[64];
    char root[PATH_MAX];
    snprintf(link, sizeof link, "/proc/%d/root", pid);
    ssize_t size = readlink(link, root, sizeof root);
    bool is_below = size > 1 && strncmp(path, root, (size_t)size) == 0 && path[size] == '/';
    return is_below ? path + size : path;
}

static struct found_file *find_mapped_file(struct mapper *mapper, const struct maps_line *line)
{
    if (has_our_mounts(mapper->pid))
        return consider_mapped(mapper, line->path, 0);
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/proc/%d/root%s", mapper->pid,
             within_own_root(mapper->pid, line->path));
    struct found_file *file =
        consider_mapped(mapper, is_same_file(line->path, path) ? line->path : path, line->inode);
    if (file || errno == EBADMSG || errno == EACCES)
        return file;
    /* It has changed its root since, or mounted something over the file. Only root gets through. */
    snprintf(path, sizeof path, "/proc/%d/" MAPPED_FILES "%jx-%jx", mapper->pid,
             (uintmax_t)line->start, (uintmax_t)line->end);
    return consider_mapped(mapper, path, 0);
}

/* Scribes and our own commands map the rings of others. */
static bool is_recorded_in(const struct mapper *mapper, const struct found_file *file)
{
    pid_t own_pid = own_pid_of(mapper->pid);
    if (own_pid != 0)
        return (uint32_t)own_pid == file->header.pid;
    if (mapper->locks->count == 0)
        read_file_locks(mapper->locks);
    for (size_t i = 0; i < mapper->locks->count; i++) {
        const struct file_lock *lock = &mapper->locks->items[i];
        if (lock->holder == mapper->pid && lock->inode == file->inode)
            return true;
    }
    return false;
}

static bool visit_mapping(const struct maps_line *line, void *context)
{
    struct mapper *mapper = context;
    if (line->path[0] != '/' || line->is_deleted || line->offset != 0 ||
        !slice_is(line->access, "rw-s"))
        return true;
    struct found_file *file = find_mapped_file(mapper, line);
    if (!file && (errno == EACCES || errno == EPERM))
        mapper->was_refused |= slice_ends_with(slice_of(line->path), TRACE_SUFFIX);
    if (file && is_recorded_in(mapper, file)) {
        file->pid = mapper->pid;
        /* On overlayfs, a program that closes all descriptors loses the lock. */
        file->is_in_use = true;
    }
    return true;
}

static void search_maps(struct mapper mapper)
{
    char path[64];
    char buffer[MAPS_BUFFER_SIZE];
    snprintf(path, sizeof path, "/proc/%d/maps", mapper.pid);
    if (visit_maps(path, buffer, visit_mapping, &mapper))
        errno = mapper.was_refused ? EACCES : 0;
}

void find_mapped_by(found_files *files, long pid)
{
    file_locks locks = {0};
    search_maps((struct mapper){.files = files, .pid = (pid_t)pid, .locks = &locks});
    int error = errno;
    free(locks.items);
    errno = error;
}

static void visit_process(int folder, const char *name, void *context)
{
    (void)folder;
    struct mapper *mapper = context;
    uint64_t pid;
    if (!slice_to_decimal(slice_of(name), &pid))
        return;
    mapper->pid = (pid_t)pid;
    search_maps(*mapper);
}

void find_mapped_by_anyone(found_files *files)
{
    file_locks locks = {0};
    folder_visit_and_close(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_process,
                           &(struct mapper){.files = files, .locks = &locks});
    free(locks.items);
}

void find_pids_by_locks(found_files *files)
{
    file_locks locks = {0};
    for (size_t i = 0; i < files->count; i++) {
        struct found_file *file = &files->items[i];
        if (!file->is_in_use || file->pid != 0)
            continue;
        if (locks.count == 0)
            read_file_locks(&locks);
        for (size_t j = 0; j < locks.count; j++) {
            if (locks.items[j].device == file->device && locks.items[j].inode == file->inode)
                file->pid = locks.items[j].holder;
        }
    }
    free(locks.items);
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
