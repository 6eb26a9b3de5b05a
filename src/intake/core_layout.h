/* The headers and notes of an ELF core, read from a stream that may not be able to go back. */
#ifndef TDFT_INTAKE_CORE_LAYOUT_H
#define TDFT_INTAKE_CORE_LAYOUT_H

#include "intake/stream.h"
#include "process_memory/address_space.h"

struct core_segment {
    struct range memory;
    struct range stored; /* in the file; the rest of its memory is zeros */
    bool is_writable;
};

/* What the names of the mapped files say. They are only hints. */
struct core_hints {
    bool has_names;
    bool has_openj9;
    bool has_trace_engine;
    bool has_other_jvm;
    bool has_our_library;
    char recorder_path[256];
};

struct core_layout {
    VECTOR(struct core_segment) segments; /* by offset, and none overlaps another in the file */
    struct range notes;
    uint64_t size; /* that the file should have, at least */
    struct core_hints hints;
};

bool is_core(struct slice start);

/*
 * Also describes the machine in `space`. False if there is no segment. Free `segments` either way.
 */
bool read_core_layout(struct core_layout *layout, struct address_space *space,
                      struct stream *stream);
/* Does nothing if the stream cannot go back to the notes. */
void read_core_hints(struct core_layout *layout, const struct address_space *space,
                     struct stream *stream);

#endif
