#include "probes/file/stream_buffers.h"

#ifdef __GLIBC__

#include "loader/redirect.h"
#include "probes/common/next_function.h"
#include "probes/file/file_spans.h"
#include "probes/wait/waiting.h"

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
    SPAN(ssize_t, MAYBE_WAITED(true, WAIT_READ, fd, _IO_file_read(file, bytes, size)),
         Trc_File_read_Entry(fd, (size_t)size), Trc_File_read_Exit(result),
         Trc_File_read_Failed(fd, errno));
}

/* libc goes on writing until all is out or a write fails, and gives how much went out. */
static ssize_t write_for_stream(FILE *file, const void *bytes, ssize_t size)
{
    int fd = descriptor_of(file);
    bool is_on = probe_is_on(PROBE_FILE);
    if (is_on)
        Trc_File_write_Entry(fd, (size_t)size);
    ssize_t written = MAYBE_WAITED(true, WAIT_WRITE, fd, _IO_file_write(file, bytes, size));
    if (!is_on)
        return written;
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
    if (!probe_is_on(PROBE_FILE | PROBE_WAIT))
        return;
    int error = errno;
    wrap_table(_IO_file_jumps);
    wrap_table(_IO_wfile_jumps);
    errno = error;
}

NEXT_FUNCTION(popen)

/* The table of pipes is not exported, but a pointer to it follows each one's FILE. */
EXPORTED FILE *popen(const char *command, const char *mode)
{
    static bool is_wrapped;
    FILE *pipe = next_popen()(command, mode);
    if (pipe && probe_is_on(PROBE_FILE | PROBE_WAIT) && !EXCHANGE(is_wrapped, true))
        wrap_table(*(const uintptr_t *const *)(pipe + 1));
    return pipe;
}

/* Streams share their tables, so there is nothing to do for each. */
void watch_stream(FILE *file)
{
    (void)file;
}

#endif
