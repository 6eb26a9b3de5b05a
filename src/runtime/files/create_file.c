#include "runtime/files/create_file.h"

#include "base/invariant.h"
#include "base/task.h"
#include "runtime/basics/guard.h"
#include "runtime/files/file_names.h"
#include "runtime/files/leftovers.h"
#include "runtime/files/spare.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ATTEMPTS = 1000
};

enum outcome {
    CLEARED,
    TAKEN,
    REFUSED
};

static bool leads_to(const char *path, uint64_t inode)
{
    struct stat status;
    return lstat(path, &status) == 0 && status.st_ino == inode;
}

void remove_own_file(const char *path, uint64_t inode)
{
    if (leads_to(path, inode))
        unlink(path);
}

/* Readers hold a shared lock for an instant to see whether the file is in use. Outwait those. */
static bool lock_file(int fd)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
        if (file_is_in_use(fd))
            return false;
        sched_yield();
    }
    return false;
}

static enum outcome dispose_of(int fd, const char *path, enum existing_file policy,
                               uint64_t run_token)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return REFUSED;
    if (!S_ISREG(status.st_mode) || status.st_uid != geteuid()) {
        errno = S_ISREG(status.st_mode) ? EPERM : ESPIPE;
        return REFUSED;
    }
    if (!lock_file(fd))
        return TAKEN;
    if (!leads_to(path, status.st_ino))
        return CLEARED;
    struct segment_header header;
    bool is_trace = read_segment_header(fd, &header);
    if (is_trace && is_spare(&header))
        return unlink(path) == 0 ? CLEARED : REFUSED;
    if (is_trace ? run_token != 0 && header.run_token == run_token
                 : policy == KEEP_CRASHES && status.st_size > 0)
        return TAKEN;
    if (is_trace && header.ending != ENDING_CLEAN)
        return set_crash_aside(path, &header) ? CLEARED : TAKEN;
    return unlink(path) == 0 ? CLEARED : REFUSED;
}

bool is_replaceable(const char *path)
{
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT;
    struct stat status;
    bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    bool is_free = is_file && !file_is_in_use(fd);
    close(fd);
    errno = is_file ? EBUSY : ESPIPE;
    return is_free;
}

static enum outcome clear_the_way(const char *path, enum existing_file policy, uint64_t run_token)
{
    if (policy == KEEP_ANY)
        return TAKEN;
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? CLEARED : REFUSED;
    enum outcome outcome = dispose_of(fd, path, policy, run_token);
    int error = errno;
    close(fd);
    errno = error;
    return outcome;
}

int create_file(struct sink *path, enum existing_file policy, uint64_t run_token)
{
    INVARIANT(in_guard());
    char extension[EXTENSION_SIZE];
    size_t stem_size = take_extension(path, extension);
    sink_text(path, extension);
    for (uint64_t attempt = 0, renamings = 0; attempt < ATTEMPTS && !path->cut; attempt++) {
        int fd = open(sink_string(path), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        struct stat status;
        /* Until we hold the lock, a rival may take the empty file for a stale one. */
        if (fd >= 0 && lock_file(fd) && fstat(fd, &status) == 0 &&
            leads_to(path->begin, status.st_ino))
            return fd;
        if (fd >= 0)
            close(fd);
        else if (errno != EEXIST)
            return -1;
        enum outcome outcome = clear_the_way(path->begin, policy, run_token);
        if (outcome == REFUSED)
            return -1;
        if (outcome == TAKEN) {
            sink_rewind(path, stem_size);
            sink_text(path, extension);
            add_to_file_name(path, "", (uint64_t)calling_process());
            if (renamings++ > 0)
                add_to_file_name(path, "", renamings);
        }
    }
    errno = path->cut ? ENAMETOOLONG : EEXIST;
    return -1;
}
