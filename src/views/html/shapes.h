/*
 * A message as a shape and numbers. Shapes repeat and numbers change little, so both pack well.
 * page/messages.js puts them together again.
 */
#ifndef TDFT_VIEWS_HTML_SHAPES_H
#define TDFT_VIEWS_HTML_SHAPES_H

#include "model/message.h"

/* Escaped text has no control characters, so these are free. */
enum shape_mark {
    MARK_ARGUMENT = 1, /* before and after each argument */
    MARK_DECIMAL,
    MARK_HEX,
    MARK_EIGHT_HEX, /* with leading zeros */
};

/* Each fits a script's numbers exactly. */
typedef VECTOR(uint64_t) number_list;

/* `shape` is the result, and the others are working room. */
struct shaper {
    struct sink shape;
    struct sink plain;
    struct sink marked;
};

struct shaper shaper_create(void);
void shaper_free(struct shaper *shaper);

/* Appends the message's numbers. What reports hide as a possible secret is left out here too. */
struct slice shape_message(struct shaper *shaper, const struct event *event,
                           const struct arguments *arguments, number_list *numbers);

#endif
