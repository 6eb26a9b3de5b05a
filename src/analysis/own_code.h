/*
 * Tells tdftrace's own frames from the program's. A runtime that is linked statically is not seen.
 */
#ifndef TDFT_ANALYSIS_OWN_CODE_H
#define TDFT_ANALYSIS_OWN_CODE_H

#include "model/stack.h"

bool is_in_runtime(const struct frame *frame);
bool is_in_probes(const struct frame *frame);
bool is_own_code(const struct frame *frame);

/* How many of the innermost frames only do the runtime's work, such as a system call of its own. */
size_t count_frames_for_runtime(struct stack_walk walk);

#endif
