#include "live/process_search.h"

#include "base/other_root.h"
#include "live/process_ids.h"
#include "loader/process_maps.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct mapper {
    found_files *files;
    pid_t pid;
    file_locks *locks; /* read at first need */
    bool was_refused;
};

static struct found_file *consider_mapped(struct mapper *mapper, const char *path, ino_t inode)
{
    return add_if_wanted(mapper->files, path,
                         (struct wanted_file){SEGMENT_RECORDER, ANYONE, inode});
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
