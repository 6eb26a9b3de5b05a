/* Adds up the tallies whose stacks read the same. */
#ifndef TDFT_REPORTS_MEMORY_STACK_GROUPS_H
#define TDFT_REPORTS_MEMORY_STACK_GROUPS_H

#include "reports/memory/heap_blocks.h"

struct stack_group {
    struct heap_row sum;
    struct heap_climb climb;
    const struct process *process; /* of its first tally */
    /* Both live as long as the section. */
    const char *const *frames;
    const char *site; /* a few frames that tell it from others; only by lines */
    size_t family;    /* counts from 0 the different innermost parts, by lines and process */
};

enum grouping {
    BY_FUNCTIONS,
    BY_LINES_AND_PROCESS /* and apart from what libraries keep */
};

typedef VECTOR(struct stack_group) stack_groups;

/* Of the tallies that have blocks, or had at the peak. The caller frees the items. */
stack_groups group_tallies(const struct heap_blocks *heap, enum grouping grouping,
                           struct section *section);

void add_up_rows(struct heap_row *sum, const struct heap_row *row);

#endif
