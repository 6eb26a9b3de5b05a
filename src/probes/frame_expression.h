/* The DWARF expressions of signal frames, PLTs, realigned stacks and hand-written assembly. */
#ifndef TDFT_PROBES_FRAME_EXPRESSION_H
#define TDFT_PROBES_FRAME_EXPRESSION_H

#include "probes/checked_memory.h"
#include "probes/dwarf_bytes.h"
#include "probes/machine.h"

/* `value` starts on the stack, and gets the result. An expression that branches fails. */
bool evaluate_expression(struct dwarf_bytes code, const struct registers *registers,
                         struct checked_memory *memory, uintptr_t *value);

#endif
