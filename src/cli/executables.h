/* What the file of a program or a library says about how it will be loaded. */
#ifndef TDFT_CLI_EXECUTABLES_H
#define TDFT_CLI_EXECUTABLES_H

#include <limits.h>
#include <stdbool.h>

enum c_library {
    C_LIBRARY_UNKNOWN,
    C_LIBRARY_GLIBC,
    C_LIBRARY_MUSL
};

/* The file that the kernel loads for `path`: a script's interpreter, or else the same. */
void find_loaded_file(const char *path, char loaded[PATH_MAX]);

bool is_statically_linked(const char *path);
bool has_own_malloc(const char *path);
enum c_library c_library_of(const char *path);

#endif
