/* An open file made into an input that holds still and can be read at any offset. */
#ifndef TDFT_READER_OPENING_H
#define TDFT_READER_OPENING_H

#include "input/file_input.h"

/* Looks at the first 8 bytes, so that an endless pipe of something else is not stored. */
typedef bool trace_test(const char *start);

/*
 * With `files`, `name` is the file's path, and its descriptor may be closed in between. `fd` stays
 * the caller's. Null, with errno, on failure.
 */
struct input *open_input(struct open_files *files, const char *name, int fd,
                         trace_test *is_a_trace);

/* For a pipe from which `start` has been read already. Likewise null on failure. */
struct input *spool_pipe(const char *name, struct slice start, int fd);

#endif
