/* Creating a trace file without destroying anyone's data. Call these in a guard. */
#ifndef TDFT_RUNTIME_FILES_CREATE_FILE_H
#define TDFT_RUNTIME_FILES_CREATE_FILE_H

#include "layout/folder.h"

enum existing_file {
    KEEP_ANY,            /* take another name */
    KEEP_CRASHES,        /* replace a trace of a clean exit, and rename any other trace */
    KEEP_CRASHED_TRACES, /* the same, but also replace what is not a trace */
};

/*
 * Creates and locks a private file. If the name is taken, `path` gets the pid added. A file that
 * is in use, or is from the same `tdftrace run`, always counts as taken.
 */
int create_file(struct sink *path, enum existing_file policy, uint64_t run_token);

/* False, with errno, if the path leads to a file in use or to something other than a file. */
bool is_replaceable(const char *path);

/* Removes the file only if the path still leads to that inode. */
void remove_own_file(const char *path, uint64_t inode);

#endif
