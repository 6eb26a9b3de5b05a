/* Whole files, for the tools. Failures leave errno set. */
#ifndef TDFT_BASE_FILE_H
#define TDFT_BASE_FILE_H

#include "base/memory.h"

/* Appends the file, which may be a pipe. More than `limit` bytes is EFBIG. */
bool file_read(const char *path, size_t limit, struct sink *content);

/*
 * A file that appears under its name only once it is complete. Devices and pipes are written
 * directly. It must stay where it is until it is committed or discarded, by the same thread.
 */
struct new_file {
    int fd;
    char *path;
    char *temporary_path;
    struct new_file *older; /* in the list of those that are unfinished */
};

bool new_file_open(struct new_file *file, const char *path);
bool new_file_commit(struct new_file *file);
void new_file_discard(struct new_file *file);

bool file_replace(const char *path, struct slice content);

/* How many folders the two paths begin with in common, as they are spelled. */
size_t shared_folders(const char *a, const char *b);

/* Like mkdir -p. */
bool make_folders(const char *path);

#endif
