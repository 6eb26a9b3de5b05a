#include "probes/file/stream_buffers.h"

#ifdef __GLIBC__

#include "loader/redirect.h"
#include "probes/file/file_spans.h"

/*
 * Streams fill and empty their buffers through tables of functions. glibc exports the tables and
 * the functions, which are part of its binary interface.
 */
enum {
    TABLE_SIZE = 21
};

/* NOLINTBEGIN(bugprone-reserved-identifier): they are libc's */
#pragma GCC visibility push(default)
extern const uintptr_t _IO_file_jumps[TABLE_SIZE], _IO_wfile_jumps[TABLE_SIZE];
ssize_t _IO_file_read(FILE *file, void *bytes, ssize_t size);
ssize_t _IO_file_write(FILE *file, const void *bytes, ssize_t size);
#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier) */

static ssize_t read_for_stream(FILE *file, void *bytes, ssize_t size)
{
    int fd = descriptor_of(file);
    SPAN(ssize_t, _IO_file_read(file, bytes, size), Trc_File_read_Entry(fd, (size_t)size),
         Trc_File_read_Exit(result), Trc_File_read_Failed(fd, errno));
}

/* libc goes on writing until all is out or a write fails, and gives how much went out. */
static ssize_t write_for_stream(FILE *file, const void *bytes, ssize_t size)
{
    int fd = descriptor_of(file);
    Trc_File_write_Entry(fd, (size_t)size);
    ssize_t written = _IO_file_write(file, bytes, size);
    if (written > 0 || size == 0)
        Trc_File_write_Exit(written);
    if (written > 0 && written < size)
        Trc_File_write_Entry(fd, (size_t)(size - written));
    if (written < size)
        Trc_File_write_Failed(fd, errno);
    return written;
}

static void wrap_table(const uintptr_t table[TABLE_SIZE])
{
    for (size_t i = 0; i < TABLE_SIZE; i++) {
        if (table[i] == (uintptr_t)_IO_file_read)
            overwrite(&table[i], (uintptr_t)read_for_stream);
        else if (table[i] == (uintptr_t)_IO_file_write)
            overwrite(&table[i], (uintptr_t)write_for_stream);
    }
}

__attribute__((constructor)) static void wrap_streams(void)
{
    if (!probe_is_on(PROBE_FILE))
        return;
    int error = errno;
    wrap_table(_IO_file_jumps);
    wrap_table(_IO_wfile_jumps);
    errno = error;
}

/* All streams share those tables. */
void watch_stream(FILE *file)
{
    (void)file;
}

#endif
