/* Object files kept open, so that they can be read after they are deleted or replaced. */
#ifndef TDFT_SYMBOLS_HELD_FILES_H
#define TDFT_SYMBOLS_HELD_FILES_H

#include "base/memory.h"

struct held_file {
    int fd;
    uint64_t inode;
    char *path; /* where it was */
};

/* A zeroed list is empty. */
typedef VECTOR(struct held_file) held_files;

/*
 * Takes over the descriptor, which may be -1. Half of the allowed descriptors are left to others.
 */
void hold_file(held_files *files, int fd);
/* Holds what a running process has mapped as code, as far as we may see it. */
void hold_files_of(held_files *files, long pid);
void held_files_free(held_files *files);

#endif
