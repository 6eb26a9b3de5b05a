#include "layout/completion.h"

#include "base/calendar.h"
#include "layout/folder.h"

#include <fcntl.h>

enum {
    PATIENCE_MS = 2000
};

void promise_completion(int fd)
{
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_len = 1});
}

static bool is_promised(int fd)
{
    struct flock lock = {.l_type = F_RDLCK, .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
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
