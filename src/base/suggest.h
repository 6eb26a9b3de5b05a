/* "Did you mean": the known word closest to a mistyped one. */
#ifndef TDFT_BASE_SUGGEST_H
#define TDFT_BASE_SUGGEST_H

#include "base/span.h"

struct suggestion {
    struct span typed;
    struct span best; /* empty until a candidate is close enough */
    size_t distance;
};

struct suggestion suggestion_for(struct span typed);
void suggestion_consider(struct suggestion *suggestion, struct span candidate);

#endif
