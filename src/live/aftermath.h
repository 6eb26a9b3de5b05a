/* What `tdftrace run` does with the files of the processes that it started. */
#ifndef TDFT_LIVE_AFTERMATH_H
#define TDFT_LIVE_AFTERMATH_H

#include "live/child.h"
#include "live/found_files.h"
#include "options/files.h"

/* The recorder files that carry the run's token, oldest first. */
void find_recorders_of_run(found_files *files, uint64_t token, const struct startup *startup);

/* The same for the output file and those beside it. */
void find_streams_of_run(found_files *files, uint64_t token, const char *output);

/* The user's own files that the children of the run which wrote `output` left beside it. */
void find_children_of_output(found_files *files, const char *output);

/* Notes how the child ended in its own file, which it returns. Null if the child left none. */
const struct found_file *note_death(found_files *files, const struct child *child);

#endif
