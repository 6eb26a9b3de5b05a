/* Whether a ring's chunk still holds what its writer put there. */
#ifndef TDFT_DECODERS_TDFT_CHUNK_CHECK_H
#define TDFT_DECODERS_TDFT_CHUNK_CHECK_H

#include "layout/seals.h"

struct chunk_image {
    const struct chunk_header *header; /* with sizes that fit each other */
    struct chunk_pages pages;
    struct slice bytes; /* from the header on, and fewer than all if the file is cut short */
    size_t id_limit;    /* above those of the process's tracepoints */
};

/* For events. Of a chunk that is cut short, it judges the records that are there. */
bool chunk_is_sound(const struct chunk_image *image);

/* The records at the front whose checksums are right. */
struct slice sound_metadata(struct slice records);

#endif
