#include "unwind/x86_instruction.h"

enum {
    /* How many bytes a compiler may put between working out a switch's target and the jump. */
    SWITCH_REACH = 48
};

/* The operations of opcodes 00 to 3F, and of the group 81 and 83. */
enum {
    ADD = 0,
    SUBTRACT = 5,
    COMPARE = 7
};

bool is_preserved(enum x86_register reg)
{
    return reg == X86_RBX || reg == X86_RBP || (reg >= X86_R12 && reg <= X86_R15);
}

static struct instruction only(enum effect effect)
{
    return (struct instruction){.effect = effect, .reg = X86_NO_REGISTER};
}

static struct instruction acting_on(enum effect effect, unsigned reg)
{
    return (struct instruction){.effect = effect, .reg = reg};
}

static struct instruction relating(enum effect effect, unsigned reg, unsigned base, int64_t offset)
{
    return (struct instruction){.effect = effect, .reg = reg, .base = base, .offset = offset};
}

static struct instruction going(enum effect effect, const struct x86_encoding *encoding,
                                uintptr_t address)
{
    return (struct instruction){.effect = effect,
                                .reg = X86_NO_REGISTER,
                                .target =
                                    address + encoding->size + (uintptr_t)encoding->immediate};
}

static struct instruction clobbering_rm(const struct x86_encoding *encoding)
{
    return encoding->is_memory ? only(EFFECT_NONE) : acting_on(EFFECT_CLOBBER, encoding->rm);
}

static struct instruction push_or_pop(enum effect effect, const struct x86_encoding *encoding)
{
    if (encoding->is_16_bit)
        return acting_on(EFFECT_CLOBBER, X86_RSP);
    return encoding->is_memory ? only(effect) : acting_on(effect, encoding->rm);
}

static bool is_plain_word(const struct x86_encoding *encoding)
{
    return encoding->is_64_bit && !encoding->has_index;
}

static struct instruction move_to_reg(enum effect from_memory, const struct x86_encoding *encoding)
{
    if (!is_plain_word(encoding))
        return acting_on(EFFECT_CLOBBER, encoding->reg);
    return relating(encoding->is_memory ? from_memory : EFFECT_ASSIGN, encoding->reg, encoding->rm,
                    encoding->displacement);
}

static struct instruction move_to_rm(const struct x86_encoding *encoding)
{
    if (!is_plain_word(encoding))
        return clobbering_rm(encoding);
    if (encoding->is_memory)
        return relating(EFFECT_STORE, encoding->reg, encoding->rm, encoding->displacement);
    return relating(EFFECT_ASSIGN, encoding->rm, encoding->reg, 0);
}

static struct instruction arithmetic_with_number(const struct x86_encoding *encoding)
{
    unsigned operation = encoding->reg & 7;
    if (operation == COMPARE)
        return only(EFFECT_NONE);
    if (encoding->is_memory || !encoding->is_64_bit || (operation != ADD && operation != SUBTRACT))
        return clobbering_rm(encoding);
    return relating(EFFECT_ASSIGN, encoding->rm, encoding->rm,
                    operation == ADD ? encoding->immediate : -encoding->immediate);
}

static struct instruction arithmetic(const struct x86_encoding *encoding)
{
    if (encoding->opcode >> 3 == COMPARE) {
        /* This ends a loop that probes the stack, and one pass does not show how far it goes. */
        bool is_probing = encoding->opcode == 0x39 && !encoding->is_memory &&
                          (encoding->rm == X86_RSP || encoding->reg == X86_RSP);
        return is_probing ? acting_on(EFFECT_CLOBBER, X86_RSP) : only(EFFECT_NONE);
    }
    if (encoding->opcode % 8 == 1)
        return clobbering_rm(encoding);
    if (encoding->opcode % 8 == 3)
        return acting_on(EFFECT_CLOBBER, encoding->reg);
    return only(EFFECT_NONE);
}

/*
 * In position-independent code, a switch adds an entry of its table to the table's address. Code
 * cannot be read backwards for certain, but a false match only makes for a dead end.
 */
static bool follows_sum(struct code_range code, uintptr_t jump, unsigned reg)
{
    for (uintptr_t at = jump - 1; at >= code.start && jump - at <= SWITCH_REACH; at--) {
        struct x86_encoding earlier;
        if (!split_instruction((const uint8_t *)at, jump - at, &earlier) || !earlier.is_64_bit)
            continue;
        bool is_add = earlier.opcode == 0x01 && !earlier.is_memory && earlier.rm == reg;
        bool is_lea = earlier.opcode == 0x8d && earlier.has_index && earlier.reg == reg;
        if (is_add || is_lea)
            return true;
    }
    return false;
}

static enum effect effect_of_indirect_jump(const struct x86_encoding *jump, struct code_range code,
                                           uintptr_t address)
{
    if (jump->rm == X86_RIP)
        return EFFECT_TAIL_CALL;
    /* At a tail call, the frame is gone and the preserved registers are the caller's. */
    if (jump->rm == X86_RSP || is_preserved(jump->rm))
        return EFFECT_DEAD_END;
    bool is_switch = jump->is_memory ? jump->has_index : follows_sum(code, address, jump->rm);
    return is_switch ? EFFECT_DEAD_END : EFFECT_POINTER_JUMP;
}

static struct instruction group_ff(const struct x86_encoding *encoding, struct code_range code,
                                   uintptr_t address)
{
    switch (encoding->reg & 7) {
    case 0: /* inc */
    case 1: /* dec */
        return clobbering_rm(encoding);
    case 2:
        return only(EFFECT_CALL);
    case 4:
        return only(effect_of_indirect_jump(encoding, code, address));
    case 6:
        return push_or_pop(EFFECT_PUSH, encoding);
    default:
        return only(EFFECT_DEAD_END);
    }
}

/* Those that hold a register or a condition in their opcode, and so come in runs. */
static struct instruction interpret_run(const struct x86_encoding *encoding, uintptr_t address)
{
    unsigned opcode = encoding->opcode;
    if (opcode < 0x40)
        return arithmetic(encoding);
    if (opcode - 0x50 < 8)
        return push_or_pop(EFFECT_PUSH, encoding);
    if (opcode - 0x58 < 8)
        return push_or_pop(EFFECT_POP, encoding);
    if (opcode - 0x70 < 16 || opcode - 0xe0 < 4 || opcode - (X86_ESCAPED + 0x80) < 16)
        return going(EFFECT_BRANCH, encoding, address);
    if (opcode - 0xb8 < 8) /* mov of a number */
        return clobbering_rm(encoding);
    if (opcode - (X86_ESCAPED + 0x40) < 16) /* cmov */
        return acting_on(EFFECT_CLOBBER, encoding->reg);
    return only(EFFECT_NONE);
}

static struct instruction interpret(const struct x86_encoding *encoding, struct code_range code,
                                    uintptr_t address)
{
    switch (encoding->opcode) {
    case 0x68: /* push of a number */
    case 0x6a:
    case 0x9c: /* pushf */
        return only(EFFECT_PUSH);
    case 0x9d: /* popf */
        return only(EFFECT_POP);
    case 0x8f:
        return push_or_pop(EFFECT_POP, encoding);
    case 0x81:
    case 0x83:
        return arithmetic_with_number(encoding);
    case 0x89:
        return move_to_rm(encoding);
    case 0x8b:
        return move_to_reg(EFFECT_LOAD, encoding);
    case 0x8d: /* lea */
        return move_to_reg(EFFECT_ASSIGN, encoding);
    case 0x63: /* movslq */
    case 0x69: /* imul */
    case 0x6b:
    case X86_ESCAPED + 0xaf:
    case X86_ESCAPED + 0xb6: /* movz */
    case X86_ESCAPED + 0xb7:
    case X86_ESCAPED + 0xbe: /* movs */
    case X86_ESCAPED + 0xbf:
        return acting_on(EFFECT_CLOBBER, encoding->reg);
    case 0xc1: /* shifts */
    case 0xd1:
    case 0xd3:
    case 0xc7: /* mov of a number */
        return clobbering_rm(encoding);
    case 0xc9:
        return acting_on(EFFECT_LEAVE, X86_RBP);
    case 0xc3:
        return only(EFFECT_RETURN);
    case 0xe8:
        return going(EFFECT_CALL, encoding, address);
    case 0xe9:
    case 0xeb:
        return going(EFFECT_JUMP, encoding, address);
    case 0xf4:
        return only(EFFECT_HALT);
    case 0xff:
        return group_ff(encoding, code, address);
    case 0xc2: /* returns of other kinds */
    case 0xca:
    case 0xcb:
    case 0xcf:
    case 0xc8:               /* enter */
    case 0xcc:               /* int3 */
    case X86_ESCAPED + 0x0b: /* ud2 */
    case X86_ESCAPED + 0xb9: /* ud1 */
        return only(EFFECT_DEAD_END);
    default:
        return interpret_run(encoding, address);
    }
}

bool decode_instruction(struct code_range code, uintptr_t address, struct instruction *instruction)
{
    struct x86_encoding encoding;
    if (address < code.start || address >= code.end ||
        !split_instruction((const uint8_t *)address, code.end - address, &encoding))
        return false;
    *instruction = interpret(&encoding, code, address);
    instruction->next = address + encoding.size;
    return true;
}
