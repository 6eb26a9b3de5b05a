#include "runtime/collector/folding.h"

#include "base/io.h"
#include "base/pages.h"
#include "layout/snap.h"
#include "runtime/files/size_limit.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool map_ring(struct ring_view *ring, int fd, int protection)
{
    struct stat status;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *mapping = mmap(NULL, size, protection, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    if (ring_view_open(ring, mapping, size))
        return true;
    munmap(mapping, size);
    errno = EBADMSG;
    return false;
}

bool stream_make_room(int fd, uint64_t *end)
{
    *end = 0;
    for (struct segment_header header;
         read_all_at(fd, &header, sizeof header, *end) &&
         memcmp(header.magic, SEGMENT_MAGIC, sizeof header.magic) == 0 &&
         header.length >= sizeof header;)
        *end += header.length;
    return ftruncate(fd, (off_t)*end) == 0;
}

void stream_cut_back(int fd, uint64_t end)
{
    int error = errno;
    (void)!ftruncate(fd, (off_t)end);
    errno = error;
}

static bool append_snap(struct snap *snap)
{
    if (!stream_make_room(snap->fd, &snap->offset))
        return false;
    bool done = snap_write(snap);
    if (!done)
        stream_cut_back(snap->fd, snap->offset);
    return done;
}

bool fold_ring(int ring_fd, int stream_fd)
{
    struct ring_view ring;
    if (!map_ring(&ring, ring_fd, PROT_READ))
        return false;
    struct snap snap = {.ring = &ring,
                        .kind = SEGMENT_STREAM,
                        .fd = stream_fd,
                        .size_limit = file_size_limit(),
                        .room = pages_allocate(sizeof(struct snap_room))};
    bool done = snap.room && append_snap(&snap);
    int error = errno;
    if (snap.room)
        munmap(snap.room, sizeof *snap.room);
    munmap(ring.header, ring.size);
    errno = error;
    return done;
}
