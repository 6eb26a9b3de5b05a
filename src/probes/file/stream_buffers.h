/* stdio fills and empties its buffers without going through the public names of read and write. */
#ifndef TDFT_PROBES_FILE_STREAM_BUFFERS_H
#define TDFT_PROBES_FILE_STREAM_BUFFERS_H

#include <errno.h>
#include <stdio.h>

static inline int descriptor_of(FILE *file)
{
    int error = errno;
    int fd = fileno_unlocked(file);
    errno = error;
    return fd;
}

/* For each stream that has just been opened on a descriptor. */
void watch_stream(FILE *file);

#endif
