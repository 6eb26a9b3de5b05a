/* Calls that ask about a file, or remove one. */
#include "probes/file_spans.h"
#include "probes/symbols.h"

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
STATS(stat64, lstat64, fstat64, fstatat64)
WRAPPER(int, statx, (int folder, const char *path, int flags, unsigned mask, struct statx *status),
        (folder, path, flags, mask, status), STAT, path)

WRAPPER(int, unlink, (const char *path), (path), UNLINK, path)
WRAPPER(int, remove, (const char *path), (path), UNLINK, path)
WRAPPER(int, unlinkat, (int folder, const char *path, int flags), (folder, path, flags), UNLINK,
        path)

/* Some builds of glibc hide these names from dlsym, and newer processors never had them. */
static void *find_old_name(void **known, const char *name)
{
    void *found = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (found)
        return found;
    for (const struct link_map *object = own_object()->l_next; object && !found;
         object = object->l_next) {
        const ElfW(Sym) *symbol = find_function(object, name);
        found = symbol ? (void *)(object->l_addr + symbol->st_value) : NULL;
    }
    __atomic_store_n(known, found, __ATOMIC_RELAXED);
    return found;
}

/* What programs call that were built against a glibc before 2.33. */
/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier): declarations, of libc's */
#define OLD_WRAPPER(name, parameters, arguments, body, subject)                                    \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        static void *known;                                                                        \
        int(*next) parameters = (int(*) parameters)find_old_name(&known, #name);                   \
        if (!next) {                                                                               \
            errno = ENOSYS;                                                                        \
            return -1;                                                                             \
        }                                                                                          \
        body(next arguments, subject);                                                             \
    }

#define OLD_STATS(stat, lstat, fstat, fstatat)                                                     \
    OLD_WRAPPER(stat, (int version, const char *path, void *status), (version, path, status),      \
                STAT, path)                                                                        \
    OLD_WRAPPER(lstat, (int version, const char *path, void *status), (version, path, status),     \
                STAT, path)                                                                        \
    OLD_WRAPPER(fstat, (int version, int fd, void *status), (version, fd, status), FSTAT, fd)      \
    OLD_WRAPPER(fstatat, (int version, int folder, const char *path, void *status, int flags),     \
                (version, folder, path, status, flags), STAT, path)

OLD_STATS(__xstat, __lxstat, __fxstat, __fxstatat)
OLD_STATS(__xstat64, __lxstat64, __fxstat64, __fxstatat64)
/* NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier) */
