/* The distinct stacks of a page's events, and their distinct frames. */
#ifndef TDFT_VIEWS_HTML_STACKS_H
#define TDFT_VIEWS_HTML_STACKS_H

#include "model/message.h"

struct stack_dictionary {
    struct name_table frames; /* the function, a tab and the line, escaped */
    struct name_table stacks; /* uint32_t indexes of frames, innermost first */
    struct name_table known;  /* stacks that the trace stores by number, to spare walking them */
    struct sink text;
    struct sink key;
    struct sink indexes;
};

struct stack_dictionary stack_dictionary_create(void);
void stack_dictionary_free(struct stack_dictionary *dictionary);

/* 1 + the index of the event's stack, or 0 if it has none. `held` grows by the memory taken. */
uint32_t number_stack(struct stack_dictionary *dictionary, const struct event *event,
                      const struct arguments *arguments, size_t *held);

/* The same for functions that are known only by name, innermost first. */
uint32_t number_named_stack(struct stack_dictionary *dictionary, const char *const *names,
                            size_t count);

/* Like name_table_find, but adds the memory that a new name takes to `held`. */
struct name *find_counted(struct name_table *table, struct slice text, size_t *held);

#endif
