/* What a static program cannot count on its host for. */
#include "standalone/replacing.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* glibc's own, which it tries before clone. */
int __clone3(void *arguments, size_t size, int (*start)(void *), void *context); /* NOLINT */

REPLACES(dlopen, refuse_library);
REPLACES(__clone3, refuse_clone3);
REPLACES(tmpfile, open_temporary_file);
ORIGINAL(tmpfile, open_file_in_tmp);

/* The host's libraries are for another glibc. Only SQLite asks, for extensions, which are off. */
void *refuse_library(const char *path, int flags)
{
    (void)path;
    (void)flags;
    return NULL;
}

/* Older container runtimes answer it with EPERM, and then glibc would start no thread at all. */
int refuse_clone3(void *arguments, size_t size, int (*start)(void *), void *context)
{
    (void)arguments;
    (void)size;
    (void)start;
    (void)context;
    errno = ENOSYS;
    return -1;
}

/* A container may have no /tmp, or none that can be written. */
FILE *open_temporary_file(void)
{
    FILE *file = open_file_in_tmp();
    if (file)
        return file;
    int error = errno;
    int fd = memfd_create("tdftrace", MFD_CLOEXEC);
    if (fd < 0) {
        errno = error;
        return NULL;
    }
    file = fdopen(fd, "w+");
    if (!file)
        close(fd);
    return file;
}
