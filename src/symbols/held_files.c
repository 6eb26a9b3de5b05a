#include "symbols/held_files.h"

#include "base/other_root.h"
#include "loader/process_maps.h"
#include "symbols/elf_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_held(const held_files *files, uint64_t inode, const char *path)
{
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].inode == inode && strcmp(files->items[i].path, path) == 0)
            return true;
    }
    return false;
}

static void hold_as(held_files *files, int fd, const char *path)
{
    struct stat status;
    struct rlimit allowed;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        is_held(files, status.st_ino, path) || getrlimit(RLIMIT_NOFILE, &allowed) != 0 ||
        files->count >= allowed.rlim_cur / 2)
        close(fd);
    else
        *VECTOR_PUSH(*files) = (struct held_file){fd, status.st_ino, duplicate(slice_of(path))};
}

void hold_file(held_files *files, int fd)
{
    char descriptor_path[64];
    char target[PATH_MAX];
    if (fd < 0)
        return;
    snprintf(descriptor_path, sizeof descriptor_path, "/proc/self/fd/%d", fd);
    ssize_t size = readlink(descriptor_path, target, sizeof target - 1);
    drop_deleted_mark(target, size > 0 ? (size_t)size : 0);
    hold_as(files, fd, target);
}

struct holding {
    held_files *files;
    long pid;
};

static int open_mapped(long pid, const struct maps_line *line)
{
    char path[96];
    /* Only root may take this way, which also leads to deleted files. */
    snprintf(path, sizeof path, "/proc/%ld/map_files/%jx-%jx", pid, (uintmax_t)line->start,
             (uintmax_t)line->end);
    int fd = open_regular_file(path);
    if (fd >= 0)
        return fd;
    if (line->is_deleted) {
        struct stat status;
        snprintf(path, sizeof path, "/proc/%ld/exe", pid);
        bool is_program = stat(path, &status) == 0 && status.st_ino == line->inode;
        return is_program ? open_regular_file(path) : -1;
    }
    snprintf(path, sizeof path, "/proc/%ld/root", pid);
    int root = pin_root_of(path);
    if (root < 0)
        return -1;
    fd = open_within(root, line->path, NULL);
    close(root);
    return fd;
}

static bool hold_if_code(const struct maps_line *line, void *context)
{
    const struct holding *holding = context;
    if (line->path[0] == '/' && slice_ends_with(line->access, "xp") &&
        !is_held(holding->files, line->inode, line->path)) {
        int fd = open_mapped(holding->pid, line);
        if (fd >= 0)
            hold_as(holding->files, fd, line->path);
    }
    return true;
}

void hold_files_of(held_files *files, long pid)
{
    char path[64];
    char buffer[MAPS_BUFFER_SIZE];
    snprintf(path, sizeof path, "/proc/%ld/maps", pid);
    visit_maps(path, buffer, hold_if_code, &(struct holding){files, pid});
}

void held_files_free(held_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        close(files->items[i].fd);
        free(files->items[i].path);
    }
    free(files->items);
    *files = (held_files){0};
}
