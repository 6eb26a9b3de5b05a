/* Calls that ask about a file, or remove one. */
#include "probes/file/file_spans.h"

#define STAT(call, path)                                                                           \
    SPAN(int, call, SHOW(path);                                                                    \
         Trc_File_stat_Entry(shown), Trc_File_stat_Exit(), Trc_File_stat_Failed(shown, errno))
#define FSTAT(call, fd)                                                                            \
    SPAN(int, call, Trc_File_fstat_Entry(fd), Trc_File_fstat_Exit(),                               \
         Trc_File_fstat_Failed(fd, errno))
#define UNLINK(call, path)                                                                         \
    SPAN(int, call, SHOW(path); Trc_File_unlink_Entry(shown), Trc_File_unlink_Exit(),              \
                                Trc_File_unlink_Failed(shown, errno))

#define STATS(stat, lstat, fstat, fstatat)                                                         \
    WRAPPER(int, stat, (const char *path, struct stat *status), (path, status), STAT, path)        \
    WRAPPER(int, lstat, (const char *path, struct stat *status), (path, status), STAT, path)       \
    WRAPPER(int, fstat, (int fd, struct stat *status), (fd, status), FSTAT, fd)                    \
    WRAPPER(int, fstatat, (int folder, const char *path, struct stat *status, int flags),          \
            (folder, path, status, flags), STAT, path)

STATS(stat, lstat, fstat, fstatat)
WRAPPER(int, statx, (int folder, const char *path, int flags, unsigned mask, struct statx *status),
        (folder, path, flags, mask, status), STAT, path)

WRAPPER(int, unlink, (const char *path), (path), UNLINK, path)
WRAPPER(int, remove, (const char *path), (path), UNLINK, path)
WRAPPER(int, unlinkat, (int folder, const char *path, int flags), (folder, path, flags), UNLINK,
        path)

#ifdef __GLIBC__
STATS(stat64, lstat64, fstat64, fstatat64)

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): they are libc's */
#define OLD_STATS(type, stat, lstat, fstat, fstatat)                                               \
    WRAPPER(int, stat, (int version, const char *path, type *status), (version, path, status),     \
            STAT, path)                                                                            \
    WRAPPER(int, lstat, (int version, const char *path, type *status), (version, path, status),    \
            STAT, path)                                                                            \
    WRAPPER(int, fstat, (int version, int fd, type *status), (version, fd, status), FSTAT, fd)     \
    WRAPPER(int, fstatat, (int version, int folder, const char *path, type *status, int flags),    \
            (version, folder, path, status, flags), STAT, path)

OLD_STATS(struct stat, __xstat, __lxstat, __fxstat, __fxstatat)
OLD_STATS(struct stat64, __xstat64, __lxstat64, __fxstat64, __fxstatat64)
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
#endif
