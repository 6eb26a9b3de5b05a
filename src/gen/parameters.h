/* The parameters of a tracepoint's macro. */
#ifndef TDFT_GEN_PARAMETERS_H
#define TDFT_GEN_PARAMETERS_H

#include "defs/module.h"
#include "template/template.h"

enum {
    PARAMETER_LIMIT = 3 * TEMPLATE_ARGUMENT_LIMIT + 2
};

struct parameter {
    char letter;       /* in the signature that tdft_emit documents */
    const char *check; /* the kind for TDFT_CHECK */
    const char *cast;  /* turns what the caller passed into the writer's type */
    struct slice conversion;
    int constant; /* a fixed string precision, which the macro supplies itself; else AMOUNT_NONE */
};

struct parameters {
    struct parameter items[PARAMETER_LIMIT];
    size_t count;
    size_t macro_count;     /* those that the caller passes, apart from the thread */
    bool last_takes_commas; /* the macro ends in "..." */
    char signature[PARAMETER_LIMIT + 1];
};

/* An assertion has only `macro_count`: the highest N of the words PN in its condition. */
void parameters_of(const struct module *module, size_t id, struct parameters *parameters);

#endif
