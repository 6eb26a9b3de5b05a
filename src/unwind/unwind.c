#include "unwind/unwind.h"

#include "unwind/frame_expression.h"
#include "unwind/frame_rules.h"
#include "unwind/libc_frames.h"
#include "unwind/walk.h"

static bool find_cfa(struct walk *walk, const struct frame_rules *rules, uintptr_t *cfa)
{
    if (rules->cfa_expression.at)
        return evaluate_expression(rules->cfa_expression, &walk->registers, &walk->memory, cfa);
    if (rules->cfa_register >= REGISTER_COUNT)
        return false;
    *cfa = walk->registers.values[rules->cfa_register] + (uintptr_t)rules->cfa_offset;
    return true;
}

/* Zero if it is not known. */
static uintptr_t apply_rule(struct walk *walk, const struct register_rule *rule, uintptr_t cfa,
                            uintptr_t unchanged)
{
    uintptr_t value = cfa;
    switch (rule->kind) {
    case RULE_UNCHANGED:
        return unchanged;
    case RULE_UNDEFINED:
        return 0;
    case RULE_IN_REGISTER:
        return (uint64_t)rule->number < REGISTER_COUNT ? walk->registers.values[rule->number] : 0;
    case RULE_AT_OFFSET:
    case RULE_IS_OFFSET:
        value += (uintptr_t)rule->number;
        break;
    case RULE_AT_EXPRESSION:
    case RULE_IS_EXPRESSION: {
        struct dwarf_bytes code = {rule->expression, rule->expression + rule->expression_size,
                                   false};
        if (!evaluate_expression(code, &walk->registers, &walk->memory, &value))
            return 0;
    }
    }
    if (rule->kind == RULE_IS_OFFSET || rule->kind == RULE_IS_EXPRESSION)
        return value;
    return read_checked_word(&walk->memory, value, &value) ? value : 0;
}

static bool step_by_rules(struct walk *walk, const struct frame_rules *rules,
                          uint64_t return_register)
{
    uintptr_t cfa = 0;
    if (!find_cfa(walk, rules, &cfa))
        return false;
    struct registers caller = walk->registers;
    caller.values[STACK_POINTER] = cfa;
    for (int i = 0; i < REGISTER_COUNT; i++)
        caller.values[i] = apply_rule(walk, &rules->registers[i], cfa, caller.values[i]);
    caller.pc = plain_code_address(caller.values[return_register]);
    bool is_stuck =
        caller.pc == walk->registers.pc && rules->registers[return_register].kind == RULE_UNCHANGED;
    walk->registers = caller;
    return !is_stuck;
}

static bool step_by_description(struct walk *walk, const struct frame_description *description,
                                uintptr_t address)
{
    struct frame_rules rules;
    if (description->return_register >= REGISTER_COUNT ||
        !find_frame_rules(description, address, &rules) ||
        !step_by_rules(walk, &rules, description->return_register))
        return false;
    walk->was_interrupted = description->is_signal_frame;
    return true;
}

/* For code with no description, such as Go's or a JIT's. The register may hold anything. */
static bool step_by_frame_pointer(struct walk *walk)
{
    uintptr_t frame = walk->registers.values[FRAME_POINTER];
    if (frame % sizeof frame != 0 ||
        frame - walk->registers.values[STACK_POINTER] > LARGEST_GUESSED_FRAME)
        return false;
    struct registers caller = {.values[STACK_POINTER] = frame + 2 * sizeof frame};
    if (!read_checked_word(&walk->memory, frame, &caller.values[FRAME_POINTER]) ||
        !read_checked_word(&walk->memory, frame + sizeof frame, &caller.pc))
        return false;
    caller.pc = plain_code_address(caller.pc);
    walk->registers = caller;
    walk->was_interrupted = false;
    uintptr_t instructions;
    return read_checked_word(&walk->memory, caller.pc - sizeof instructions, &instructions);
}

static bool step_without_description(struct walk *walk)
{
    struct frame_rules rules;
    enum deduction deduction =
        deduce_libc_rules(walk->registers.pc, !walk->was_interrupted, &rules);
    if (deduction == NOT_IN_LIBC)
        return step_by_frame_pointer(walk);
    if (deduction == NOT_DEDUCED || !step_by_rules(walk, &rules, RETURN_COLUMN))
        return false;
    walk->was_interrupted = false;
    return can_be_return_address(walk->registers.pc, &walk->memory);
}

bool walk_step(struct walk *walk)
{
    if (walk->has_just_called) {
        walk->has_just_called = walk->was_interrupted = false;
        return undo_call(&walk->registers, &walk->memory) && walk->registers.pc != 0;
    }
    /* A return address is one past the call, which may be a function's last instruction. */
    uintptr_t address = walk->registers.pc - !walk->was_interrupted;
    struct frame_description description;
    bool is_described = find_frame_description(address, &description);
    if (!(is_described && TRUSTS_DESCRIBED_SIGNAL_FRAMES) &&
        leave_undescribed_signal_frame(&walk->registers, &walk->memory)) {
        walk->was_interrupted = true;
        return walk->registers.pc != 0;
    }
    bool has_caller = is_described ? step_by_description(walk, &description, address)
                                   : step_without_description(walk);
    return has_caller && walk->registers.pc != 0;
}

int unwind(const ucontext_t *context, void *frames[FRAME_LIMIT])
{
    struct walk walk = {.registers = registers_of(context), .was_interrupted = true};
    int depth = 0;
    do {
        frames[depth] = (void *)(depth > 0 ? walk_address(&walk) : walk.registers.pc);
    } while (++depth < FRAME_LIMIT && walk_step(&walk));
    return depth;
}

int unwind_from_here(void *frames[FRAME_LIMIT], int skipped)
{
    struct walk walk = {0};
    save_registers(&walk.registers);
    int depth = 0;
    while (depth < FRAME_LIMIT && walk_step(&walk)) {
        if (skipped-- <= 0)
            frames[depth++] = (void *)walk_address(&walk);
    }
    return depth;
}
