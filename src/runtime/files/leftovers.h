/* The files of dead processes: kept, but only so many. */
#ifndef TDFT_RUNTIME_FILES_LEFTOVERS_H
#define TDFT_RUNTIME_FILES_LEFTOVERS_H

#include "layout/folder.h"

/* Renames a crash's file so that its name is free for the next run. */
bool set_crash_aside(const char *path, const struct segment_header *header);

/* Removes a program's oldest leftovers from its default folder, except those of this run. */
void prune_leftovers(int folder, const char *program, bool of_children, uint64_t run_token);

/*
 * Removes the dead spares that are named after this file, and if asked, the files of children that
 * exited normally without the right to remove them. Returns how many files are left.
 */
size_t sweep_children_of(const char *path, bool takes_clean);

/*
 * Removes the open file by its path, unless it is in use or the path leads to another.
 * Nobody can misdirect this, so the folder may be another user's. False, with errno, if it stays.
 */
bool remove_unused_file(int fd, const char *path);

#endif
