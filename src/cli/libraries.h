/* Finds the libraries that were built or installed with this command. */
#ifndef TDFT_CLI_LIBRARIES_H
#define TDFT_CLI_LIBRARIES_H

#include <stddef.h>

/* Writes where `name` should be, given its path within the folder of libraries. */
void library_path(char *path, size_t size, const char *name);

#endif
