/* The walk is our own, since openat2 needs Linux 5.6 and many seccomp filters refuse it. */
#include "base/other_root.h"

#include "base/slice.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

enum {
    RESTART_LIMIT = 128,
    PROC_MAGIC = 0x9fa0,
    SYSFS_MAGIC = 0x62656572,
};

struct walk {
    int root;
    int fd;
    unsigned restarts;
    char walked[PATH_MAX]; /* the way from the root to `fd`, which has no links */
    char path[PATH_MAX];
    struct slice rest; /* of `path` */
};

size_t root_prefix_size(const char *path)
{
    struct slice rest = slice_of(path);
    bool has_prefix = slice_take_prefix(&rest, "/proc/") && slice_take_digits(&rest).size > 0 &&
                      slice_take_prefix(&rest, "/root") && (rest.size == 0 || *rest.data == '/');
    return has_prefix ? (size_t)(rest.data - path) : 0;
}

int pin_root_of(const char *path)
{
    char root[64];
    slice_copy(root, sizeof root, (struct slice){path, root_prefix_size(path)});
    return open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static void close_quietly(int fd)
{
    int error = errno;
    if (fd >= 0)
        close(fd);
    errno = error;
}

/* Starts again at the root. Unlike a step to "..", that is safe while folders are being moved. */
static bool restart(struct walk *walk, const char *folder, const char *target)
{
    char path[PATH_MAX];
    int size = snprintf(path, sizeof path, "%s/%s/%.*s", folder, target, SLICE_ARGS(walk->rest));
    if (size >= PATH_MAX || walk->restarts++ == RESTART_LIMIT) {
        errno = size >= PATH_MAX ? ENAMETOOLONG : ELOOP;
        return false;
    }
    slice_copy(walk->path, sizeof walk->path, slice_of(path));
    walk->rest = slice_of(walk->path);
    walk->walked[0] = '\0';
    close_quietly(walk->fd);
    walk->fd = fcntl(walk->root, F_DUPFD_CLOEXEC, 0);
    return walk->fd >= 0;
}

static bool go_up(struct walk *walk)
{
    char *slash = strrchr(walk->walked, '/');
    if (slash)
        *slash = '\0';
    return restart(walk, walk->walked, "");
}

static bool follow_link(struct walk *walk, int link)
{
    char target[PATH_MAX];
    ssize_t size = readlinkat(link, "", target, sizeof target - 1);
    close_quietly(link);
    if (size <= 0)
        return false;
    target[size] = '\0';
    return restart(walk, target[0] == '/' ? "" : walk->walked, target);
}

static bool go_down(struct walk *walk, struct slice part)
{
    /* It fits, being no longer than the part of `path` that it comes from. */
    char *end = walk->walked + strlen(walk->walked);
    char name[NAME_MAX + 1];
    if (!slice_copy(name, sizeof name, part)) {
        errno = ENAMETOOLONG;
        return false;
    }
    struct stat status;
    int next = openat(walk->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (next < 0 || fstat(next, &status) != 0) {
        close_quietly(next);
        return false;
    }
    if (S_ISLNK(status.st_mode))
        return follow_link(walk, next);
    close(walk->fd);
    walk->fd = next;
    *end++ = '/';
    slice_copy(end, (size_t)(walk->walked + sizeof walk->walked - end), part);
    return true;
}

int pin_within(int root, const char *path, char resolved[PATH_MAX])
{
    struct walk walk = {.root = root, .fd = -1, .rest = slice_of("")};
    bool goes_on = restart(&walk, "", path);
    while (goes_on && walk.rest.size > 0) {
        struct slice part = slice_take_until(&walk.rest, '/');
        if (slice_is(part, ".."))
            goes_on = go_up(&walk);
        else if (part.size > 0 && !slice_is(part, "."))
            goes_on = go_down(&walk, part);
    }
    if (!goes_on) {
        close_quietly(walk.fd);
        return -1;
    }
    if (resolved)
        slice_copy(resolved, PATH_MAX, slice_of(walk.walked));
    return walk.fd;
}

int pin_through_proc(const char *path)
{
    int root = pin_root_of(path);
    int pinned = root >= 0 ? pin_within(root, path + root_prefix_size(path), NULL) : -1;
    close_quietly(root);
    return pinned;
}

/* Opening a device can have effects, and so can reading a file such as /proc/kmsg. */
static bool is_plain_file(int pinned)
{
    struct stat status;
    struct statfs system;
    errno = ENOENT;
    if (fstat(pinned, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    /* Before Linux 3.12, an O_PATH descriptor cannot be asked. */
    return status.st_size > 0 && (fstatfs(pinned, &system) != 0 ||
                                  (system.f_type != PROC_MAGIC && system.f_type != SYSFS_MAGIC));
}

int open_within(int root, const char *path, char resolved[PATH_MAX])
{
    int pinned = pin_within(root, path, resolved);
    int fd = -1;
    if (pinned >= 0 && is_plain_file(pinned)) {
        char link[64];
        snprintf(link, sizeof link, "/proc/self/fd/%d", pinned);
        fd = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    }
    close_quietly(pinned);
    return fd;
}
