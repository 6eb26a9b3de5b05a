/* Buffered writing that remembers its first error. */
#ifndef TDFT_EXPORT_OUTPUT_H
#define TDFT_EXPORT_OUTPUT_H

#include "base/memory.h"

struct output {
    int fd;
    int error;
    uint64_t written;
    struct sink pending;
};

struct output output_to(int fd);

/* Writes what is pending once there is enough of it. False after an error. */
bool output_keep_up(struct output *output);

/* Writes the rest and frees the buffer. False, with errno, if anything failed. */
bool output_finish(struct output *output);

#endif
