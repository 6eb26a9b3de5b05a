/* Calls that move bytes through descriptors. */
#include "probes/file/file_spans.h"
#include "probes/wait/waiting.h"

#define READ(call, size)                                                                           \
    SPAN(ssize_t, MAYBE_WAITED(true, WAIT_READ, fd, call), Trc_File_read_Entry(fd, size),          \
         Trc_File_read_Exit(result), Trc_File_read_Failed(fd, errno))
#define WRITE(call, size)                                                                          \
    SPAN(ssize_t, MAYBE_WAITED(true, WAIT_WRITE, fd, call), Trc_File_write_Entry(fd, size),        \
         Trc_File_write_Exit(result), Trc_File_write_Failed(fd, errno))
#define COPY(call, size)                                                                           \
    SPAN(ssize_t, call, Trc_File_copy_Entry(from, to, size), Trc_File_copy_Exit(result),           \
         Trc_File_copy_Failed(from, to, errno))

/* 0 for a list that the kernel will refuse. */
static size_t size_of(const struct iovec *parts, int count)
{
    if (count <= 0 || count > UIO_MAXIOV || !is_readable(parts, (size_t)count * sizeof *parts))
        return 0;
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += parts[i].iov_len;
    return size;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): they are libc's */
WRAPPER(ssize_t, read, (int fd, void *bytes, size_t size), (fd, bytes, size), READ, size)
WRAPPER(ssize_t, __read_chk, (int fd, void *bytes, size_t size, size_t room),
        (fd, bytes, size, room), READ, size)
WRAPPER(ssize_t, write, (int fd, const void *bytes, size_t size), (fd, bytes, size), WRITE, size)

#define POSITIONAL(pread, checked_pread, pwrite)                                                   \
    WRAPPER(ssize_t, pread, (int fd, void *bytes, size_t size, off_t offset),                      \
            (fd, bytes, size, offset), READ, size)                                                 \
    WRAPPER(ssize_t, checked_pread, (int fd, void *bytes, size_t size, off_t offset, size_t room), \
            (fd, bytes, size, offset, room), READ, size)                                           \
    WRAPPER(ssize_t, pwrite, (int fd, const void *bytes, size_t size, off_t offset),               \
            (fd, bytes, size, offset), WRITE, size)

POSITIONAL(pread, __pread_chk, pwrite)
/* NOLINTEND(bugprone-reserved-identifier) */
SAME_AS(read, __read);
SAME_AS(write, __write);

#define VECTORED(name, body)                                                                       \
    WRAPPER(ssize_t, name, (int fd, const struct iovec *parts, int count), (fd, parts, count),     \
            body, size_of(parts, count))
#define VECTORED_AT(name, body)                                                                    \
    WRAPPER(ssize_t, name, (int fd, const struct iovec *parts, int count, off_t offset),           \
            (fd, parts, count, offset), body, size_of(parts, count))
#define VECTORED_WITH_FLAGS(name, body)                                                            \
    WRAPPER(ssize_t, name,                                                                         \
            (int fd, const struct iovec *parts, int count, off_t offset, int flags),               \
            (fd, parts, count, offset, flags), body, size_of(parts, count))

VECTORED(readv, READ)
VECTORED(writev, WRITE)
VECTORED_AT(preadv, READ)
VECTORED_AT(pwritev, WRITE)
VECTORED_WITH_FLAGS(preadv2, READ)
VECTORED_WITH_FLAGS(pwritev2, WRITE)

#define SENDER(name)                                                                               \
    WRAPPER(ssize_t, name, (int to, int from, off_t *offset, size_t size),                         \
            (to, from, offset, size), COPY, size)
#define COPIER(name)                                                                               \
    WRAPPER(ssize_t, name,                                                                         \
            (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags),         \
            (from, from_at, to, to_at, size, flags), COPY, size)

SENDER(sendfile)
COPIER(copy_file_range)
COPIER(splice)

#ifdef __GLIBC__
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
POSITIONAL(pread64, __pread64_chk, pwrite64)
SAME_AS(pread64, __pread64);
SAME_AS(pwrite64, __pwrite64);
VECTORED_AT(preadv64, READ)
VECTORED_AT(pwritev64, WRITE)
VECTORED_WITH_FLAGS(preadv64v2, READ)
VECTORED_WITH_FLAGS(pwritev64v2, WRITE)
SENDER(sendfile64)
#endif
