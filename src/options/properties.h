/* A properties file cut into options, as people write them. */
#ifndef TDFT_OPTIONS_PROPERTIES_H
#define TDFT_OPTIONS_PROPERTIES_H

#include "options/option.h"

/* Reading rewrites the text in place, so that each option is one slice of plain syntax. */
struct properties {
    char *text;
    struct slice rest;
    struct slice line; /* what is left of it */
    size_t lines_taken;
    size_t line_number; /* where the last option's line began */
};

struct properties properties_in(char *text, size_t size);

/* False at the end. */
bool properties_next(struct properties *file, struct option *option);

#endif
