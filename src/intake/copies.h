/* Tells a file that was sent twice by its content. */
#ifndef TDFT_INTAKE_COPIES_H
#define TDFT_INTAKE_COPIES_H

#include "input/input.h"

/* A zeroed one is empty. */
struct originals {
    struct original *by_digest;
    struct arena arena;
};

/* An earlier input with the same bytes; or null, and then this one must stay open. */
const struct input *find_original(struct originals *originals, struct input *input);
void originals_free(struct originals *originals);

#endif
