/* Takes the traces out of a core: OpenJ9's buffers, and our own rings. */
#ifndef TDFT_INTAKE_CORES_H
#define TDFT_INTAKE_CORES_H

#include "intake/held_input.h"

struct core_yield {
    VECTOR(struct input *) traces;
    struct sink message; /* what the user should know; may be empty */
    bool has_loss;
    bool was_searched;
};

/* A core that was not named, and shows no sign of a trace, is searched only if it is small. */
struct core_yield search_core(struct holding *holding, const char *name, bool is_named,
                              struct stream *stream);
/* The inputs stay the caller's. */
void core_yield_free(struct core_yield *yield);

#endif
