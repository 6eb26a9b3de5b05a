/* An event's arguments and its text. Several threads may call these at once. */
#ifndef TDFT_MODEL_MESSAGE_H
#define TDFT_MODEL_MESSAGE_H

#include "model/model.h"

enum fit {
    FIT_WHOLE,
    FIT_MINIMAL,   /* no arguments were recorded */
    FIT_MISFIT,    /* too few or too many bytes, so the values are not to be trusted */
    FIT_UNDEFINED, /* no template, or a loss */
};

struct arguments {
    enum fit fit;
    size_t count;
    struct slice
        stack; /* the words of a %K, or of the stack that it refers to; set for FIT_WHOLE */
    uint32_t stack_number; /* of the stack that it refers to, or 0; set with `stack` */
    struct value values[TEMPLATE_ARGUMENT_LIMIT];
};

/* Returns true for FIT_WHOLE. */
bool event_decode(const struct event *event, struct arguments *arguments);

/* The text may hold any bytes. */
void put_message(struct sink *out, const struct event *event, const struct arguments *arguments);

/* "Lost" for a loss; null if unknown. */
const char *event_type_name(const struct event *event);

#endif
