#include "unwind/frame_expression.h"

#include "unwind/dwarf_codes.h"

enum {
    DEPTH_LIMIT = 16
};

struct evaluation {
    struct dwarf_bytes code;
    uintptr_t stack[DEPTH_LIMIT];
    size_t depth;
};

static void push(struct evaluation *state, uintptr_t value)
{
    state->code.is_bad |= state->depth == DEPTH_LIMIT;
    if (!state->code.is_bad)
        state->stack[state->depth++] = value;
}

static uintptr_t pop(struct evaluation *state)
{
    state->code.is_bad |= state->depth == 0;
    return state->code.is_bad ? 0 : state->stack[--state->depth];
}

static uintptr_t combine(struct evaluation *state, unsigned operation)
{
    uintptr_t right = pop(state);
    uintptr_t left = pop(state);
    switch (operation) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_ge:
        return (intptr_t)left >= (intptr_t)right;
    default:
        state->code.is_bad = true;
        return 0;
    }
}

static uintptr_t result_of(struct evaluation *state, unsigned operation,
                           const struct registers *registers, struct checked_memory *memory)
{
    struct dwarf_bytes *code = &state->code;
    if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31)
        return operation - DW_OP_lit0;
    if (operation >= DW_OP_breg0 && operation < DW_OP_breg0 + REGISTER_COUNT)
        return registers->values[operation - DW_OP_breg0] + (uintptr_t)take_sleb(code);
    if (operation >= DW_OP_const1u && operation <= DW_OP_const8s) {
        /* They come in pairs, unsigned and signed, of 1, 2, 4 and 8 bytes. */
        unsigned place = operation - DW_OP_const1u;
        size_t size = 1U << place / 2;
        return place % 2 ? (uintptr_t)take_signed(code, size) : take_unsigned(code, size);
    }
    uintptr_t value = 0;
    switch (operation) {
    case DW_OP_constu:
        return take_uleb(code);
    case DW_OP_consts:
        return (uintptr_t)take_sleb(code);
    case DW_OP_plus_uconst:
        value = pop(state);
        return value + take_uleb(code);
    case DW_OP_deref:
        if (!read_checked_word(memory, pop(state), &value))
            code->is_bad = true;
        return value;
    default:
        return combine(state, operation);
    }
}

bool evaluate_expression(struct dwarf_bytes code, const struct registers *registers,
                         struct checked_memory *memory, uintptr_t *value)
{
    struct evaluation state = {code, {*value}, 1};
    while (has_bytes(&state.code)) {
        unsigned operation = (unsigned)take_unsigned(&state.code, 1);
        if (operation == DW_OP_drop)
            pop(&state);
        else
            push(&state, result_of(&state, operation, registers, memory));
    }
    *value = pop(&state);
    return !state.code.is_bad;
}
