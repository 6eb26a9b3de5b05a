#ifndef TDFT_BASE_PATH_H
#define TDFT_BASE_PATH_H

#include <string.h>

/* As glibc's basename. musl has only POSIX's, which may change the path. */
static inline const char *file_name_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
