#include "probes/interpose.h"
#include "ut_probe_file.h"

#include <stdarg.h>

/* The body of a wrapper whose call gives a negative result on failure. */
#define SPAN(type, call, entry, exit, failure)                                                     \
    if (!probe_is_on(PROBE_FILE))                                                                  \
        return call;                                                                               \
    entry;                                                                                         \
    type result = call;                                                                            \
    if (result < 0)                                                                                \
        failure; /* NOLINT(bugprone-macro-parentheses): a statement */                             \
    else                                                                                           \
        exit; /* NOLINT(bugprone-macro-parentheses) */                                             \
    return result

#define OPEN(call, flags)                                                                          \
    SPAN(int, call, Trc_File_open_Entry(path, flags), Trc_File_open_Exit(result),                  \
         Trc_File_open_Failed(path, errno))
#define READ(call)                                                                                 \
    SPAN(ssize_t, call, Trc_File_read_Entry(fd, size), Trc_File_read_Exit(result),                 \
         Trc_File_read_Failed(fd, errno))
#define WRITE(call)                                                                                \
    SPAN(ssize_t, call, Trc_File_write_Entry(fd, size), Trc_File_write_Exit(result),               \
         Trc_File_write_Failed(fd, errno))
#define CLOSE(call)                                                                                \
    SPAN(int, call, Trc_File_close_Entry(fd), Trc_File_close_Exit(),                               \
         Trc_File_close_Failed(fd, errno))
#define STAT(call)                                                                                 \
    SPAN(int, call, Trc_File_stat_Entry(path), Trc_File_stat_Exit(),                               \
         Trc_File_stat_Failed(path, errno))
#define UNLINK(call)                                                                               \
    SPAN(int, call, Trc_File_unlink_Entry(path), Trc_File_unlink_Exit(),                           \
         Trc_File_unlink_Failed(path, errno))

static bool takes_mode(int flags)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
}

EXPORTED int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    OPEN(real.open(path, flags, mode), flags);
}

EXPORTED int openat(int folder, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    OPEN(real.openat(folder, path, flags, mode), flags);
}

EXPORTED int creat(const char *path, mode_t mode)
{
    OPEN(real.creat(path, mode), O_CREAT | O_WRONLY | O_TRUNC);
}

static int descriptor_of(FILE *file)
{
    int error = errno;
    int fd = fileno_unlocked(file);
    errno = error;
    return fd;
}

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    if (!probe_is_on(PROBE_FILE))
        return real.fopen(path, mode);
    Trc_File_fopen_Entry(path, mode);
    FILE *file = real.fopen(path, mode);
    if (file)
        Trc_File_fopen_Exit(descriptor_of(file));
    else
        Trc_File_fopen_Failed(path, errno);
    return file;
}

EXPORTED int fclose(FILE *file)
{
    int fd = descriptor_of(file);
    CLOSE(real.fclose(file));
}

EXPORTED int close(int fd)
{
    CLOSE(real.close(fd));
}

EXPORTED ssize_t read(int fd, void *bytes, size_t size)
{
    READ(real.read(fd, bytes, size));
}

EXPORTED ssize_t pread(int fd, void *bytes, size_t size, off_t offset)
{
    READ(real.pread(fd, bytes, size, offset));
}

EXPORTED ssize_t write(int fd, const void *bytes, size_t size)
{
    WRITE(real.write(fd, bytes, size));
}

EXPORTED ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    WRITE(real.pwrite(fd, bytes, size, offset));
}

EXPORTED int stat(const char *path, struct stat *status)
{
    STAT(real.stat(path, status));
}

EXPORTED int lstat(const char *path, struct stat *status)
{
    STAT(real.lstat(path, status));
}

EXPORTED int fstatat(int folder, const char *path, struct stat *status, int flags)
{
    STAT(real.fstatat(folder, path, status, flags));
}

EXPORTED int statx(int folder, const char *path, int flags, unsigned wanted, struct statx *status)
{
    STAT(real.statx(folder, path, flags, wanted, status));
}

EXPORTED int unlink(const char *path)
{
    UNLINK(real.unlink(path));
}

EXPORTED int unlinkat(int folder, const char *path, int flags)
{
    UNLINK(real.unlinkat(folder, path, flags));
}

SAME_AS(open, open64);
SAME_AS(open, __open_2);
SAME_AS(open, __open64_2);
SAME_AS(openat, openat64);
SAME_AS(openat, __openat_2);
SAME_AS(openat, __openat64_2);
SAME_AS(creat, creat64);
SAME_AS(fopen, fopen64);
SAME_AS(pread, pread64);
SAME_AS(pwrite, pwrite64);
SAME_AS(stat, stat64);
SAME_AS(lstat, lstat64);
SAME_AS(fstatat, fstatat64);
