/* Making the streams of `tdftrace run -o` complete, once their processes have ended. */
#ifndef TDFT_LIVE_FOLD_H
#define TDFT_LIVE_FOLD_H

#include "live/recorders.h"

#include <sys/types.h>

/* Leaves an empty file there, for the first process to take. False, with errno, if it cannot. */
bool prepare_output(const char *path, char absolute[PATH_MAX]);

/*
 * Appends to each stream what only its recorder still holds. Returns null, or the path that
 * failed.
 */
const char *fold_recorders(const found_files *streams, const found_files *recorders);

/* Puts the streams of the program itself, one for each exec, into `output`, and off the list. */
bool join_streams(found_files *streams, const char *output, pid_t child);

/* Opens a stream at the end of its last whole segment, dropping what follows. Else -1. */
int open_for_more_segments(const char *path, uint64_t *end);

#endif
