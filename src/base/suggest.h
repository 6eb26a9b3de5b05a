/* "Did you mean": the known word closest to a mistyped one. */
#ifndef TDFT_BASE_SUGGEST_H
#define TDFT_BASE_SUGGEST_H

#include "base/slice.h"

struct suggestion {
    struct slice typed;
    struct slice best; /* empty until a candidate is close enough */
    size_t distance;
};

struct suggestion suggestion_for(struct slice typed);
void suggestion_consider(struct suggestion *suggestion, struct slice candidate);

#endif
