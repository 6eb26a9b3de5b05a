#include "layout/completion.h"

#include "base/calendar.h"
#include "base/newer_linux.h"
#include "layout/folder.h"

#include <errno.h>
#include <fcntl.h>

enum {
    PATIENCE_MS = 2000
};

/* Before Linux 3.15 a lock can only be the process's, which conflicts just the same. */
static int lock_call(int fd, int command, int older_command, struct flock *lock)
{
    int result = fcntl(fd, command, lock);
    return result != 0 && errno == EINVAL ? fcntl(fd, older_command, lock) : result;
}

void promise_completion(int fd)
{
    lock_call(fd, F_OFD_SETLK, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_len = 1});
}

static bool is_promised(int fd)
{
    struct flock lock = {.l_type = F_RDLCK, .l_len = 1};
    return lock_call(fd, F_OFD_GETLK, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool file_is_growing(int fd)
{
    if (file_is_in_use(fd))
        return true;
    struct segment_header header;
    if (!is_promised(fd) || !read_segment_header(fd, &header) || header.kind != SEGMENT_STREAM ||
        header.ending != ENDING_UNKNOWN)
        return false;
    for (int waited_ms = 0; waited_ms < PATIENCE_MS && is_promised(fd); waited_ms++)
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
    return is_promised(fd);
}
