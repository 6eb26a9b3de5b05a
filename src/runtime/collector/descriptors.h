/* The descriptors of a helper process, which must keep none of the program's open. */
#ifndef TDFT_RUNTIME_COLLECTOR_DESCRIPTORS_H
#define TDFT_RUNTIME_COLLECTOR_DESCRIPTORS_H

#include "base/sink.h"

enum {
    DESCRIPTOR_PATH_SIZE = 2 * SINK_RESERVE_LIMIT
};

/* Its link under /proc. */
const char *descriptor_path(int fd, char buffer[DESCRIPTOR_PATH_SIZE]);

void close_all_but(const int kept[], size_t count);

#endif
