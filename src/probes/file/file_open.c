/* Calls that make and end descriptors. */
#include "base/newer_linux.h"
#include "probes/file/file_spans.h"
#include "probes/wait/waiting.h"

#include <stdarg.h>

#define OPEN(call, path, flags)                                                                    \
    SPAN(int, call, SHOW(path); Trc_File_open_Entry(shown, flags), Trc_File_open_Exit(result),     \
                                Trc_File_open_Failed(shown, errno))

static bool takes_mode(int flags)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
}

#define OPEN_WITH_MODE(call, path, flags)                                                          \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;                                    \
    va_end(rest);                                                                                  \
    OPEN(call, path, flags)

/* NOLINTBEGIN(bugprone-reserved-identifier): they are libc's */
#define OPENERS(open, openat, checked_open, checked_openat, creat)                                 \
    WRAPPER(int, open, (const char *path, int flags, ...), (path, flags, mode), OPEN_WITH_MODE,    \
            path, flags)                                                                           \
    WRAPPER(int, openat, (int folder, const char *path, int flags, ...),                           \
            (folder, path, flags, mode), OPEN_WITH_MODE, path, flags)                              \
    WRAPPER(int, checked_open, (const char *path, int flags), (path, flags), OPEN, path, flags)    \
    WRAPPER(int, checked_openat, (int folder, const char *path, int flags), (folder, path, flags), \
            OPEN, path, flags)                                                                     \
    WRAPPER(int, creat, (const char *path, mode_t mode), (path, mode), OPEN, path,                 \
            O_CREAT | O_WRONLY | O_TRUNC)

OPENERS(open, openat, __open_2, __openat_2, creat)
/* NOLINTEND(bugprone-reserved-identifier) */
SAME_AS(open, __open);

static void made_temporary(const char *path, int fd)
{
    Trc_File_named(path);
    Trc_File_open_Exit(fd);
}

/* The Entry has the pattern, since the name is not chosen yet. */
#define MAKE_TEMPORARY(call, flags)                                                                \
    SPAN(int, call, SHOW(pattern);                                                                 \
         Trc_File_open_Entry(shown, ((flags) & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL),           \
         made_temporary(shown, result), Trc_File_open_Failed(shown, errno))

#define TEMPORARY_MAKERS(mkstemp, mkostemp, mkstemps, mkostemps)                                   \
    WRAPPER(int, mkstemp, (char *pattern), (pattern), MAKE_TEMPORARY, 0)                           \
    WRAPPER(int, mkostemp, (char *pattern, int flags), (pattern, flags), MAKE_TEMPORARY, flags)    \
    WRAPPER(int, mkstemps, (char *pattern, int suffix), (pattern, suffix), MAKE_TEMPORARY, 0)      \
    WRAPPER(int, mkostemps, (char *pattern, int suffix, int flags), (pattern, suffix, flags),      \
            MAKE_TEMPORARY, flags)

TEMPORARY_MAKERS(mkstemp, mkostemp, mkstemps, mkostemps)

EXPORTED DIR *opendir(const char *path)
{
    SPAN_UNLESS(!result, DIR *, real.opendir(path), SHOW(path);
                Trc_File_open_Entry(shown, O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC),
                Trc_File_open_Exit(dirfd(result)), Trc_File_open_Failed(shown, errno));
}

EXPORTED int closedir(DIR *folder)
{
    /* glibc answers null with EINVAL, though its header lets the compiler assume there is none. */
    DIR *volatile given = folder;
    int fd = given ? dirfd(folder) : -1;
    CLOSE(real.closedir(folder), fd);
}

WRAPPER(int, close, (int fd), (fd), CLOSE, fd)
SAME_AS(close, __close);

EXPORTED int close_range(unsigned first, unsigned last, int flags)
{
    SPAN(int, real.close_range(first, last, flags), Trc_File_closerange_Entry(first, last, flags),
         Trc_File_closerange_Exit(), Trc_File_closerange_Failed(errno));
}

EXPORTED void closefrom(int first)
{
    bool is_on = probe_is_on(PROBE_FILE);
    if (is_on)
        Trc_File_closerange_Entry(first > 0 ? (unsigned)first : 0, ~0U, 0);
    real.closefrom(first);
    if (is_on)
        Trc_File_closerange_Exit();
}

#define DUP(call, fd)                                                                              \
    SPAN(int, call, Trc_File_dup_Entry(fd), Trc_File_dup_Exit(result),                             \
         Trc_File_dup_Failed(fd, errno))

WRAPPER(int, dup, (int fd), (fd), DUP, fd)
WRAPPER(int, dup2, (int fd, int wanted), (fd, wanted), DUP, fd)
WRAPPER(int, dup3, (int fd, int wanted, int flags), (fd, wanted, flags), DUP, fd)
SAME_AS(dup2, __dup2);

/* As in libc, the third argument is taken as a pointer, whatever the command. */
#define DUP_IF_ASKED(call, fd)                                                                     \
    va_list rest;                                                                                  \
    va_start(rest, command);                                                                       \
    void *argument = va_arg(rest, void *);                                                         \
    va_end(rest);                                                                                  \
    if (command == F_SETLKW || command == F_OFD_SETLKW)                                            \
        return MAYBE_WAITED(true, WAIT_FILE_LOCK, fd, call);                                       \
    if (!probe_is_on(PROBE_FILE) || (command != F_DUPFD && command != F_DUPFD_CLOEXEC))            \
        return call;                                                                               \
    DUP(call, fd)

WRAPPER(int, fcntl, (int fd, int command, ...), (fd, command, argument), DUP_IF_ASKED, fd)

#ifdef __GLIBC__
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
OPENERS(open64, openat64, __open64_2, __openat64_2, creat64)
SAME_AS(open64, __open64);
TEMPORARY_MAKERS(mkstemp64, mkostemp64, mkstemps64, mkostemps64)
WRAPPER(int, fcntl64, (int fd, int command, ...), (fd, command, argument), DUP_IF_ASKED, fd)
#endif
