#include "probes/file/stream_buffers.h"

#ifndef __GLIBC__

#include "probes/common/next_function.h"
#include "probes/file/file_spans.h"

typedef size_t stream_reader(FILE *file, unsigned char *bytes, size_t size);
typedef size_t stream_writer(FILE *file, const unsigned char *bytes, size_t size);

/* The start of musl's FILE. Each stream has its own pointers to the functions. */
struct stream {
    unsigned flags;
    unsigned char *unread, *unread_end;
    void *close;
    unsigned char *room_end, *unwritten_end, *zero, *unwritten;
    stream_reader *read;
    stream_writer *write;
    void *seek;
    unsigned char *buffer;
    size_t buffer_size;
    FILE *previous, *next;
    int fd;
};

/* Null unless the standard streams bear that layout out. */
static stream_reader *libcs_read;
static stream_writer *libcs_write;
static stream_writer *libcs_first_write; /* stdout's, which looks for a terminal */

/* One call fills the caller's bytes and then the buffer. */
static size_t read_for_stream(FILE *file, unsigned char *bytes, size_t size)
{
    struct stream *stream = (struct stream *)file;
    if (!probe_is_on(PROBE_FILE))
        return libcs_read(file, bytes, size);
    Trc_File_read_Entry(stream->fd, size + stream->buffer_size - (stream->buffer_size > 0));
    size_t given = libcs_read(file, bytes, size);
    if (given > 0 || feof_unlocked(file))
        Trc_File_read_Exit((ssize_t)given + (stream->unread_end - stream->unread));
    else
        Trc_File_read_Failed(stream->fd, errno);
    return given;
}

/* One call empties the buffer and then writes the caller's bytes. A failure drops the buffer. */
static size_t write_through(stream_writer *write, FILE *file, const unsigned char *bytes,
                            size_t size)
{
    struct stream *stream = (struct stream *)file;
    size_t total = size + (size_t)(stream->unwritten_end - stream->unwritten);
    if (!probe_is_on(PROBE_FILE) || total == 0)
        return write(file, bytes, size);
    Trc_File_write_Entry(stream->fd, total);
    size_t taken = write(file, bytes, size);
    if (stream->unwritten_end)
        Trc_File_write_Exit((ssize_t)total);
    else
        Trc_File_write_Failed(stream->fd, errno);
    return taken;
}

static size_t write_for_stream(FILE *file, const unsigned char *bytes, size_t size)
{
    return write_through(libcs_write, file, bytes, size);
}

static size_t write_first_for_stdout(FILE *file, const unsigned char *bytes, size_t size)
{
    size_t taken = write_through(libcs_first_write, file, bytes, size);
    watch_stream(file);
    return taken;
}

void watch_stream(FILE *file)
{
    struct stream *stream = (struct stream *)file;
    if (libcs_read && stream->read == libcs_read)
        stream->read = read_for_stream;
    if (libcs_write && stream->write == libcs_write)
        stream->write = write_for_stream;
}

NEXT_FUNCTION(fdopen)

EXPORTED FILE *fdopen(int fd, const char *mode)
{
    FILE *file = next_fdopen()(fd, mode);
    if (file)
        watch_stream(file);
    return file;
}

__attribute__((constructor)) static void watch_standard_streams(void)
{
    struct stream *in = (struct stream *)stdin;
    struct stream *out = (struct stream *)stdout;
    struct stream *error = (struct stream *)stderr;
    if (!probe_is_on(PROBE_FILE) || in->fd != 0 || out->fd != 1 || error->fd != 2)
        return;
    libcs_read = in->read;
    libcs_write = error->write;
    watch_stream(stdin);
    watch_stream(stdout);
    watch_stream(stderr);
    if (out->write != write_for_stream) {
        libcs_first_write = out->write;
        out->write = write_first_for_stdout;
    }
}

#endif
