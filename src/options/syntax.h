/* What all parts of the option language share: lists, braces and complaints. */
#ifndef TDFT_OPTIONS_SYNTAX_H
#define TDFT_OPTIONS_SYNTAX_H

#include "base/sink.h"
#include "base/suggest.h"

/* The first thing wrong with an option string. A zeroed one is empty. */
struct complaint {
    const char *at; /* into the text that was parsed */
    char message[512];
};

/* "{}" in `message` stands for `culprit`, and "{?}" for `advice`. Always returns false. */
bool complain(struct complaint *complaint, struct slice culprit, const char *message);
bool complain_with(struct complaint *complaint, struct slice culprit, const char *message,
                   struct slice advice);

/* "unknown <what> 'x'", then the suggestion, or else `otherwise`. */
bool complain_unknown(struct complaint *complaint, const char *what,
                      const struct suggestion *suggestion, const char *otherwise);

/* A list cut at commas outside braces. "a," has an empty second item. */
struct list {
    struct slice rest;
    bool ended;
};

static inline struct list list_of(struct slice text)
{
    return (struct list){.rest = text};
}

bool list_next(struct list *list, struct slice *item);

/* Splits into at most `limit` items and returns how many there are in all. */
size_t list_split(struct slice text, struct slice *items, size_t limit);

/* Removes one pair of `open` and its partner if it encloses all of `text`. */
bool strip_brackets(struct slice *text, char open);

bool check_braces(struct slice text, struct complaint *complaint);

#endif
