/* The names that a Health Center recording has for the addresses of Java methods. */
#ifndef TDFT_MODEL_METHOD_NAMES_H
#define TDFT_MODEL_METHOD_NAMES_H

#include "base/memory.h"

struct method_names {
    uint32_t file; /* an index of the model's */
};

void method_names_destroy(struct method_names *names);

#endif
