/* The library's own lines on stderr. */
#ifndef TDFT_RUNTIME_BASICS_WARN_H
#define TDFT_RUNTIME_BASICS_WARN_H

#include "base/slice.h"

/* Notes which file stderr is. A program may later close it and reuse the number for its data. */
void warn_init(void);

/* Writes "tdftrace: ", the strings up to a null one, and a newline, if stderr is still itself. */
void warn(const char *first, ...) __attribute__((sentinel));

/* The drain thread has no stderr. What it has to say waits for another thread to call this. */
void warn_deliver_deferred(void);

/* Writes to descriptor 2 without letting a closed pipe or a size limit raise a signal. */
void write_stderr(struct slice text);

/* strerror is not for signal handlers. */
const char *error_text(int error);

#endif
