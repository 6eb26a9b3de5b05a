/* The files of dead processes: kept, but only so many. */
#ifndef TDFT_RUNTIME_FILES_LEFTOVERS_H
#define TDFT_RUNTIME_FILES_LEFTOVERS_H

#include "layout/folder.h"

/* Renames a crash's file so that its name is free for the next run. */
bool set_crash_aside(const char *path, const struct segment_header *header);

/* Removes a program's oldest leftovers from its default folder, except those of this run. */
void prune_leftovers(int folder, const char *program, bool of_children, uint64_t run_token);

#endif
