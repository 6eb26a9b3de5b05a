/*
 * The start tags of a file that is XML only in places. A log may begin and end anywhere, hold
 * several documents, and have other output between its lines.
 */
#ifndef TDFT_JVM_FILES_VERBOSEGC_ELEMENTS_H
#define TDFT_JVM_FILES_VERBOSEGC_ELEMENTS_H

#include "input/input.h"

struct element {
    const char *name;
    const char **attributes; /* names and values by turns, ending with null */
    uint32_t line;
};

/* Null if it has none of this name. */
const char *attribute_of(const struct element *element, const char *name);

typedef void element_taker(void *context, const struct element *element);

/* In one pass and constant memory. A tag that is not well formed is passed over. */
void read_elements(struct input *input, element_taker *take, void *context);

#endif
