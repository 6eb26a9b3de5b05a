#include "runtime/files/kept_locks.h"

#include "base/atomic.h"
#include "base/newer_linux.h"
#include "base/slice.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Out of the way of a program that counts on getting the lowest numbers. */
    FIRST_DESCRIPTOR = 200,
    LOCK_LIMIT = 128
};

struct kept_lock {
    int fd; /* 0: a free entry */
    dev_t device;
    ino_t inode;
};

static struct kept_lock locks[LOCK_LIMIT];
/* Found to need no descriptor, which spares each fork the trial. */
static uint64_t sound_device;

/*
 * Tries it with another kind of lock, so that the file never seems unused meanwhile. A kernel that
 * lacks that kind does not have the trouble.
 */
static bool mapping_loses_lock(int fd, const char *path)
{
    int trial = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (trial < 0)
        return false;
    void *page = MAP_FAILED;
    if (fcntl(trial, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = 1}) == 0)
        page = mmap(NULL, 1, PROT_NONE, MAP_SHARED, trial, 0);
    close(trial);
    if (page == MAP_FAILED)
        return false;
    struct flock rival = {.l_type = F_WRLCK, .l_start = 1};
    bool is_lost = fcntl(fd, F_OFD_GETLK, &rival) == 0 && rival.l_type == F_UNLCK;
    munmap(page, 1);
    return is_lost;
}

static int duplicate_out_of_the_way(int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    return copy >= 0 ? copy : fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

void keep_lock(int fd, const char *path)
{
    struct stat status;
    if (!*path || fstat(fd, &status) != 0 || status.st_dev == LOAD_RELAXED(sound_device))
        return;
    if (!mapping_loses_lock(fd, path)) {
        STORE_RELAXED(sound_device, status.st_dev);
        return;
    }
    int copy = duplicate_out_of_the_way(fd);
    for (size_t i = 0; copy >= 0 && i < COUNT_OF(locks); i++) {
        int none = 0;
        if (COMPARE_EXCHANGE(locks[i].fd, none, copy)) {
            STORE_RELAXED(locks[i].device, status.st_dev);
            STORE_RELAXED(locks[i].inode, status.st_ino);
            return;
        }
    }
    if (copy >= 0)
        close(copy);
}

/* The program may have reused the number, and the drain thread has descriptors of its own. */
static bool close_if_ours(const struct kept_lock *lock)
{
    struct stat status;
    int fd = LOAD_RELAXED(lock->fd);
    return fd != 0 && fstat(fd, &status) == 0 && status.st_dev == LOAD_RELAXED(lock->device) &&
           status.st_ino == LOAD_RELAXED(lock->inode) && close(fd) == 0;
}

void drop_kept_lock(uint64_t inode)
{
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        if (LOAD_RELAXED(locks[i].inode) == inode && close_if_ours(&locks[i]))
            STORE_RELAXED(locks[i].fd, 0);
    }
}

void drop_inherited_locks(void)
{
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        if (locks[i].fd == 0)
            continue;
        close_if_ours(&locks[i]);
        locks[i].fd = 0;
    }
}
