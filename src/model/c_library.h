/* The files of the C library, which differ between musl, old glibc and new. Paths may be null. */
#ifndef TDFT_MODEL_C_LIBRARY_H
#define TDFT_MODEL_C_LIBRARY_H

#include <stdbool.h>

/* musl's one file counts as this, and not as the loader. */
bool is_libc_file(const char *path);
bool is_loader_file(const char *path);

#endif
