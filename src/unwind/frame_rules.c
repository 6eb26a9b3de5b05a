#include "unwind/frame_rules.h"

#include "unwind/dwarf_codes.h"

enum {
    REMEMBERED_LIMIT = 4,
    OPERAND_BITS = 0x3f /* of the three instructions that hold their first operand */
};

struct interpreter {
    const struct frame_description *description;
    struct dwarf_bytes code;
    uintptr_t location;
    struct frame_rules rules;
    struct frame_rules initial;
    struct frame_rules remembered[REMEMBERED_LIMIT];
    size_t remembered_count;
};

static int64_t take_offset(struct interpreter *state, bool is_signed)
{
    uint64_t factor = is_signed ? (uint64_t)take_sleb(&state->code) : take_uleb(&state->code);
    return (int64_t)(factor * (uint64_t)state->description->data_alignment);
}

static struct register_rule take_rule(struct interpreter *state, unsigned operation,
                                      uint64_t target)
{
    switch (operation) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        return (struct register_rule){
            RULE_AT_OFFSET, .number = take_offset(state, operation == DW_CFA_offset_extended_sf)};
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        return (struct register_rule){
            RULE_IS_OFFSET, .number = take_offset(state, operation == DW_CFA_val_offset_sf)};
    case DW_CFA_register:
        return (struct register_rule){RULE_IN_REGISTER, .number = (int64_t)take_uleb(&state->code)};
    case DW_CFA_expression:
    case DW_CFA_val_expression: {
        struct dwarf_bytes block = take_block(&state->code);
        return (struct register_rule){operation == DW_CFA_expression ? RULE_AT_EXPRESSION
                                                                     : RULE_IS_EXPRESSION,
                                      (uint32_t)(block.end - block.at), .expression = block.at};
    }
    case DW_CFA_restore_extended:
        return state->initial.registers[target < REGISTER_COUNT ? target : 0];
    case DW_CFA_undefined:
        return (struct register_rule){.kind = RULE_UNDEFINED};
    case DW_CFA_same_value:
        return (struct register_rule){.kind = RULE_UNCHANGED};
    default:
        state->code.is_bad = true;
        return (struct register_rule){.kind = RULE_UNDEFINED};
    }
}

/* Vector registers play no part in finding a caller. */
static void set_rule(struct interpreter *state, unsigned operation, uint64_t target)
{
    struct register_rule rule = take_rule(state, operation, target);
    if (target < REGISTER_COUNT)
        state->rules.registers[target] = rule;
}

static void advance(struct interpreter *state, uint64_t steps)
{
    state->location += steps * state->description->code_alignment;
}

static void take_cfa_register(struct interpreter *state)
{
    state->rules.cfa_register = take_uleb(&state->code);
    state->rules.cfa_expression = (struct dwarf_bytes){0};
}

static void run_long_instruction(struct interpreter *state, unsigned operation)
{
    struct dwarf_bytes *code = &state->code;
    switch (operation) {
    case DW_CFA_nop:
    case DW_CFA_AARCH64_negate_ra_state: /* every return address loses its signature anyway */
        break;
    case DW_CFA_GNU_args_size:
        take_uleb(code);
        break;
    case DW_CFA_set_loc:
        state->location = take_pointer(code, state->description->pointer_encoding);
        break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        advance(state, take_unsigned(code, 1U << (operation - DW_CFA_advance_loc1)));
        break;
    case DW_CFA_def_cfa:
        take_cfa_register(state);
        state->rules.cfa_offset = (int64_t)take_uleb(code);
        break;
    case DW_CFA_def_cfa_sf:
        take_cfa_register(state);
        state->rules.cfa_offset = take_offset(state, true);
        break;
    case DW_CFA_def_cfa_register:
        take_cfa_register(state);
        break;
    case DW_CFA_def_cfa_offset:
        state->rules.cfa_offset = (int64_t)take_uleb(code);
        break;
    case DW_CFA_def_cfa_offset_sf:
        state->rules.cfa_offset = take_offset(state, true);
        break;
    case DW_CFA_def_cfa_expression:
        state->rules.cfa_expression = take_block(code);
        break;
    case DW_CFA_remember_state:
        code->is_bad = state->remembered_count == REMEMBERED_LIMIT;
        if (!code->is_bad)
            state->remembered[state->remembered_count++] = state->rules;
        break;
    case DW_CFA_restore_state:
        code->is_bad = state->remembered_count == 0;
        if (!code->is_bad)
            state->rules = state->remembered[--state->remembered_count];
        break;
    default:
        set_rule(state, operation, take_uleb(code));
    }
}

static bool run_until(struct interpreter *state, struct dwarf_bytes code, uintptr_t address)
{
    state->code = code;
    while (has_bytes(&state->code) && state->location <= address) {
        unsigned byte = (unsigned)take_unsigned(&state->code, 1);
        unsigned operand = byte & OPERAND_BITS;
        if (byte - operand == DW_CFA_advance_loc)
            advance(state, operand);
        else if (byte - operand == DW_CFA_offset)
            set_rule(state, DW_CFA_offset_extended, operand);
        else if (byte - operand == DW_CFA_restore)
            set_rule(state, DW_CFA_restore_extended, operand);
        else
            run_long_instruction(state, byte);
    }
    return !state->code.is_bad;
}

bool find_frame_rules(const struct frame_description *description, uintptr_t address,
                      struct frame_rules *rules)
{
    struct interpreter state = {.description = description, .location = description->start};
    if (!run_until(&state, description->common_instructions, address))
        return false;
    state.initial = state.rules;
    if (!run_until(&state, description->instructions, address))
        return false;
    *rules = state.rules;
    return true;
}
