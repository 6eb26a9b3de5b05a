#include "cli/libraries.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A link that only a build tree has. An install's layout is in WAY_TO_LIBRARIES. */
#define WAY_IN_BUILD_TREE ".tdftrace-libraries"

void library_path(char *path, size_t size, const char *name)
{
    char own[PATH_MAX] = "";
    (void)!readlink("/proc/self/exe", own, sizeof own - 1);
    int folder_size = (int)(basename(own) - own);
    snprintf(path, size, "%.*s" WAY_IN_BUILD_TREE "/%s", folder_size, own, name);
    if (access(path, F_OK) != 0)
        snprintf(path, size, "%.*s%s/%s", folder_size, own, WAY_TO_LIBRARIES, name);
}
