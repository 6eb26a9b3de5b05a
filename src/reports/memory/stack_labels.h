/* Picks the few frames of a stack that tell it from the others, past the allocation wrappers. */
#ifndef TDFT_REPORTS_MEMORY_STACK_LABELS_H
#define TDFT_REPORTS_MEMORY_STACK_LABELS_H

#include "model/stack.h"
#include "reports/memory/heap_blocks.h"

/* How many of the heap's stacks, live or not, go through each call. */
struct call_counts {
    struct name_table calls;
    VECTOR(size_t) stacks; /* by process */
};

void count_calls(struct call_counts *counts, const struct heap_blocks *heap);
void call_counts_free(struct call_counts *counts);

/* Such as "xmalloc (a.c:3) < ... < parse (b.c:9)". `frames` are those of one of the stacks. */
void put_stack_label(struct sink *out, const struct call_counts *counts,
                     const struct process *process, const struct frame *frames, size_t count);

#endif
