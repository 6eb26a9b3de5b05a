/* The headers of chunks and blocks, which are all that the versions of the format lay out apart. */
#ifndef TDFT_LAYOUT_VERSIONS_H
#define TDFT_LAYOUT_VERSIONS_H

#include "layout/format.h"

#include <string.h>

enum {
    CHUNK_HEADER_1_SIZE = 88
};

static inline size_t chunk_header_size(unsigned version)
{
    return version < 2 ? CHUNK_HEADER_1_SIZE : sizeof(struct chunk_header);
}

/* Today's form of the chunk_header_size(version) bytes at `stored`. */
static inline struct chunk_header chunk_header_load(const void *stored, unsigned version)
{
    struct chunk_header header;
    if (version >= 2) {
        memcpy(&header, stored, sizeof header);
        return header;
    }
    const size_t front = offsetof(struct chunk_header, wall_offset_ns);
    const size_t back = offsetof(struct chunk_header, track);
    memcpy(&header, stored, front);
    memcpy((char *)&header + back, (const char *)stored + front, sizeof header - back);
    header.wall_offset_ns = 0;
    header.first_ns = header.clock.start_ns;
    header.last_ns = INT64_MAX;
    return header;
}

#endif
