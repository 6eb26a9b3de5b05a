/*
 * Reads a core that cannot go back, in one pass. What points to a block may come after it, so this
 * keeps everything that begins like a piece of a trace, and lets the rest go by.
 */
#ifndef TDFT_INTAKE_GLEANING_H
#define TDFT_INTAKE_GLEANING_H

#include "intake/core_layout.h"

struct kept_piece {
    struct range stored;
    char *bytes;
};

/* A zeroed one is empty. */
struct gleaning {
    VECTOR(struct kept_piece) pieces; /* by offset */
    uint64_t end;                     /* of what has been passed */
    uint64_t kept_size;
    uint64_t text_size;
    struct range wanted; /* and still to come */
    struct arena arena;
};

/* Ends the stream with a fault if there is too much to keep. */
void glean_core(struct gleaning *gleaning, const struct core_layout *layout,
                const struct address_space *space, struct stream *stream);

/* What was let go reads as zeros. */
void gleaning_read(const struct gleaning *gleaning, uint64_t offset, void *bytes, size_t size);
/* The first piece that ends after `offset`, or an empty range. */
struct range gleaning_next_data(const struct gleaning *gleaning, uint64_t offset);
void gleaning_free(struct gleaning *gleaning);

#endif
