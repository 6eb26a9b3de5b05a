/*
 * How the rules of a running process changed. It is empty until they do. Then it has the first
 * rules, and for each change a line "@TIME" and the rules that were added. A line "?" stands for
 * all that found no room. Nothing here allocates.
 */
#ifndef TDFT_OPTIONS_HISTORY_H
#define TDFT_OPTIONS_HISTORY_H

#include "base/sink.h"

enum {
    HISTORY_SIZE = 8192
};

/* `history` has HISTORY_SIZE bytes, and may be read meanwhile. The time is the steady clock's. */
void history_add(char *history, struct slice earlier_rules, int64_t time_ns, struct slice added);

struct history_step {
    int64_t time_ns; /* INT64_MIN for the first */
    struct slice rules;
    bool is_known;
};

/* Takes the next step off the front of `rest`. False at the end. */
bool history_next(struct slice *rest, struct history_step *step);

#endif
