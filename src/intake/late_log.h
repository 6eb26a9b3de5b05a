/* -verbose:gc writes to standard error, so a log may begin after any amount of other output. */
#ifndef TDFT_INTAKE_LATE_LOG_H
#define TDFT_INTAKE_LATE_LOG_H

#include "intake/stream.h"

/* A zeroed one with a stream, which is at its start, is ready. */
struct late_log {
    struct stream *stream;
    size_t passed_lines;
};

/* Reads on until shortly before the log's first tag. False if it is no text, or has no such tag. */
bool find_late_log(struct late_log *log);

/* The rest of the stream, after an empty line for each that was passed, so that numbers stay. */
struct stream late_log_stream(struct late_log *log);

#endif
