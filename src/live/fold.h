/* Making the streams of `tdftrace run -o` complete, once their processes have ended. */
#ifndef TDFT_LIVE_FOLD_H
#define TDFT_LIVE_FOLD_H

#include "live/found_files.h"

#include <sys/types.h>

/*
 * Leaves an empty file there, for the first process to take. False, with errno, if it cannot: EBUSY
 * for a file in use, and EPERM for another user's file or link.
 */
bool prepare_output(const char *path, char absolute[PATH_MAX]);

bool stream_has_end(const struct found_file *stream);

/* Appends to the stream what only its recorder still holds. False, with errno, if it cannot. */
bool fold_recorder(const struct found_file *recorder, struct found_file *stream);

/* Puts the streams of the program itself, one for each exec, into `output`, and off the list. */
bool join_streams(found_files *streams, const char *output, pid_t child);

#endif
