/* The DWARF expressions of signal frames, PLTs, realigned stacks and hand-written assembly. */
#ifndef TDFT_UNWIND_FRAME_EXPRESSION_H
#define TDFT_UNWIND_FRAME_EXPRESSION_H

#include "unwind/checked_memory.h"
#include "unwind/dwarf_bytes.h"
#include "unwind/machine.h"

/* `value` starts on the stack, and gets the result. An expression that branches fails. */
bool evaluate_expression(struct dwarf_bytes code, const struct registers *registers,
                         struct checked_memory *memory, uintptr_t *value);

#endif
