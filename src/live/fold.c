#include "live/fold.h"

#include "base/io.h"
#include "layout/snap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool prepare_output(const char *path, char absolute[PATH_MAX])
{
    int fd = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    bool is_in_use = file_is_in_use(fd);
    bool done = !is_in_use && ftruncate(fd, 0) == 0 && realpath(path, absolute);
    int error = is_in_use ? EBUSY : errno;
    close(fd);
    errno = error;
    return done;
}

int open_for_more_segments(const char *path, uint64_t *end)
{
    int fd = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    *end = 0;
    for (struct segment_header header;
         fd >= 0 && read_all_at(fd, &header, sizeof header, *end) &&
         memcmp(header.magic, SEGMENT_MAGIC, sizeof header.magic) == 0 &&
         header.length >= sizeof header;)
        *end += header.length;
    if (fd < 0 || ftruncate(fd, (off_t)*end) == 0)
        return fd;
    close(fd);
    return -1;
}

static bool fold_ring(const struct ring_view *ring, const char *path)
{
    struct snap snap = {.ring = ring, .kind = SEGMENT_STREAM, .size_limit = UINT64_MAX};
    snap.fd = open_for_more_segments(path, &snap.offset);
    if (snap.fd < 0)
        return false;
    snap.room = allocate(1, sizeof *snap.room);
    bool done = snap_write(&snap);
    free(snap.room);
    return close(snap.fd) == 0 && done;
}

static bool fold(const struct found_file *recorder, const char *path)
{
    int fd = open(recorder->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0)
        return false;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    if (mapping == MAP_FAILED)
        return false;
    struct ring_view ring;
    errno = EINVAL;
    bool done = ring_view_open(&ring, mapping, size) && fold_ring(&ring, path);
    munmap(mapping, size);
    return done;
}

const char *fold_recorders(const found_files *streams, const found_files *recorders)
{
    const char *failed = NULL;
    for (size_t i = 0; i < recorders->count; i++) {
        const struct found_file *recorder = &recorders->items[i];
        for (size_t j = 0; j < streams->count && !recorder->is_in_use; j++) {
            if (streams->items[j].header.recording != recorder->header.recording)
                continue;
            /*
             * A crash keeps its recorder too, for --last. Those of exec and _exit are only
             * litter.
             */
            if (!fold(recorder, streams->items[j].path))
                failed = streams->items[j].path;
            else if (recorder->header.ending == ENDING_UNKNOWN && recorder->is_in_default_folder)
                unlink(recorder->path);
        }
    }
    return failed;
}

static bool append_file(const char *from, const char *to)
{
    uint64_t size;
    uint64_t end;
    int source = open_for_more_segments(from, &size);
    int target = open_for_more_segments(to, &end);
    bool done = source >= 0 && target >= 0 && lseek(target, (off_t)end, SEEK_SET) >= 0;
    for (off_t copied = 0; done && (uint64_t)copied < size;)
        done = sendfile(target, source, &copied, size - (uint64_t)copied) > 0;
    if (source >= 0)
        close(source);
    return target >= 0 && close(target) == 0 && done && unlink(from) == 0;
}

bool join_streams(found_files *streams, const char *output, pid_t child)
{
    bool done = true;
    size_t kept = 0;
    for (size_t i = 0; i < streams->count; i++) {
        struct found_file *stream = &streams->items[i];
        bool belongs = stream->header.pid == (uint32_t)child && !stream->is_in_use &&
                       strcmp(stream->path, output) != 0;
        if (belongs && done && (done = append_file(stream->path, output)))
            free(stream->path);
        else
            streams->items[kept++] = *stream;
    }
    streams->count = kept;
    return done;
}
