/* The memory in a core: read where it lies in a plain file, or else as it was gleaned. */
#ifndef TDFT_INTAKE_CORE_SPACE_H
#define TDFT_INTAKE_CORE_SPACE_H

#include "intake/gleaning.h"

struct core_space {
    struct address_space base;
    struct core_layout layout;
    struct stream *stream;
    struct gleaning gleaning;
    uint64_t size; /* of what is there */
};

/* Reads the headers, and the notes unless that would pass data by. Close it either way. */
bool core_space_open(struct core_space *core, struct stream *stream);
/* Makes `base` usable, which takes a stream to its end. */
void core_space_load(struct core_space *core);
void core_space_close(struct core_space *core);

#endif
