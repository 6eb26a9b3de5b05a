/*
 * A spare is a recorder file that a child made at its fork and has not used. To a reader it is a
 * whole stream with nothing in it.
 */
#ifndef TDFT_RUNTIME_FILES_SPARE_H
#define TDFT_RUNTIME_FILES_SPARE_H

#include "layout/format.h"

#include <stdbool.h>

static inline struct segment_header spare_header(const struct segment_header *identity)
{
    struct segment_header header = *identity;
    header.kind = SEGMENT_STREAM;
    header.flags = SEGMENT_HOLDS_END;
    header.length = sizeof header;
    return header;
}

static inline bool is_spare(const struct segment_header *header)
{
    return header->kind == SEGMENT_STREAM && header->flags == SEGMENT_HOLDS_END &&
           header->length == sizeof *header;
}

#endif
