#include "live/fold.h"

#include "runtime/collector/folding.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_quietly(int fd)
{
    int error = errno;
    if (fd >= 0)
        close(fd);
    errno = error;
}

static bool is_ours(const struct stat *status)
{
    errno = EPERM;
    return status->st_uid == geteuid();
}

/* A link is followed only if it is the user's own, or root's. */
static int open_output(const char *path)
{
    const int flags = O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    if (is_link && status.st_uid != 0 && !is_ours(&status))
        return -1;
    return open(path, is_link ? flags : flags | O_NOFOLLOW, 0600);
}

bool prepare_output(const char *path, char absolute[PATH_MAX])
{
    int fd = open_output(path);
    struct stat status;
    bool done = fd >= 0 && fstat(fd, &status) == 0 && is_ours(&status);
    if (done && file_is_in_use(fd)) {
        errno = EBUSY;
        done = false;
    }
    done = done && ftruncate(fd, 0) == 0 && realpath(path, absolute);
    close_quietly(fd);
    return done;
}

bool stream_has_end(const struct found_file *stream)
{
    return stream->header.ending != ENDING_UNKNOWN || (stream->header.flags & SEGMENT_HOLDS_END) ||
           stream->is_folded;
}

bool fold_recorder(const struct found_file *recorder, struct found_file *stream)
{
    /* Another user could shorten the file under our mapping. */
    errno = EPERM;
    int ring_fd = recorder->is_ours && stream->is_ours ? open_found(recorder, O_RDONLY) : -1;
    int stream_fd = ring_fd >= 0 ? open_found(stream, O_RDWR) : -1;
    stream->is_folded = stream_fd >= 0 && fold_ring(ring_fd, stream_fd);
    close_quietly(ring_fd);
    close_quietly(stream_fd);
    return stream->is_folded;
}

static bool append_segments(int source, int target)
{
    uint64_t size;
    uint64_t end;
    if (!stream_make_room(source, &size) || !stream_make_room(target, &end))
        return false;
    bool done = lseek(target, (off_t)end, SEEK_SET) >= 0;
    for (off_t copied = 0; done && (uint64_t)copied < size;)
        done = sendfile(target, source, &copied, size - (uint64_t)copied) > 0;
    if (!done)
        stream_cut_back(target, end);
    return done;
}

static bool move_into(const struct found_file *stream, const struct found_file *output)
{
    int source = open_found(stream, O_RDWR);
    int target = source >= 0 ? open_found(output, O_RDWR) : -1;
    bool done = target >= 0 && append_segments(source, target) && remove_found(stream);
    close_quietly(source);
    close_quietly(target);
    return done;
}

static bool is_finished_and_ours(const struct found_file *stream)
{
    return !stream->is_in_use && stream->is_ours;
}

bool join_streams(found_files *streams, const char *output, pid_t child)
{
    struct found_file target = {0};
    for (size_t i = 0; i < streams->count; i++) {
        if (strcmp(streams->items[i].path, output) == 0)
            target = streams->items[i];
    }
    bool done = true;
    size_t kept = 0;
    for (size_t i = 0; i < streams->count; i++) {
        struct found_file *stream = &streams->items[i];
        bool belongs = stream->header.pid == (uint32_t)child && stream->path != target.path &&
                       is_finished_and_ours(stream) && is_finished_and_ours(&target);
        if (belongs && done && (done = move_into(stream, &target)))
            free(stream->path);
        else
            streams->items[kept++] = *stream;
    }
    streams->count = kept;
    return done;
}
