/* Runs a function's call frame instructions, to learn where its caller's registers are. */
#ifndef TDFT_UNWIND_FRAME_RULES_H
#define TDFT_UNWIND_FRAME_RULES_H

#include "unwind/frame_table.h"
#include "unwind/machine.h"

/* Offsets are from the CFA, which is the stack pointer before the call. */
enum rule_kind {
    RULE_UNCHANGED,
    RULE_UNDEFINED,
    RULE_AT_OFFSET,
    RULE_IS_OFFSET,
    RULE_IN_REGISTER,
    RULE_AT_EXPRESSION,
    RULE_IS_EXPRESSION
};

struct register_rule {
    enum rule_kind kind;
    uint32_t expression_size;
    union {
        int64_t number;
        const uint8_t *expression;
    };
};

struct frame_rules {
    uint64_t cfa_register;
    int64_t cfa_offset;
    struct dwarf_bytes cfa_expression; /* takes the place of those two, unless it is empty */
    struct register_rule registers[REGISTER_COUNT];
};

bool find_frame_rules(const struct frame_description *description, uintptr_t address,
                      struct frame_rules *rules);

#endif
