/*
 * The danger is a call that never returns, since what comes after it may be another function. So a
 * path passes a direct call only once the callee is seen to return. Where a pointer hides that,
 * the stack must be aligned at the call, which it is not if a function starts just after it.
 */
#include "unwind/frame_deduction.h"

#if defined(__x86_64__)

#include "unwind/saved_registers.h"

enum {
    STEP_LIMIT = 16384, /* of one deduction, with all its callees */
    CALLEE_STEP_LIMIT = 2048,
    STACK_ALIGNMENT = 16,
    DIRECT_CALL_SIZE = 5
};

static const uint8_t dwarf_numbers[PRESERVED_COUNT] = {3, FRAME_POINTER, 12, 13, 14, 15};
static const struct place rsp_at_origin = {.anchor = FROM_RSP};

enum prospect {
    MAY_NOT_RETURN,
    SEEMS_TO_RETURN,
    RETURNS
};

static bool is_exit(const struct instruction *instruction)
{
    return instruction->effect == EFFECT_RETURN || instruction->effect == EFFECT_TAIL_CALL ||
           instruction->effect == EFFECT_POINTER_JUMP;
}

/*
 * The callee's own calls are not looked into. If one never returns, the path runs on into another
 * function with the callee's frame still on the stack, and so no return finds rsp where it was.
 */
static enum prospect search_callee(struct path_search *search)
{
    enum prospect if_found = RETURNS;
    for (struct instruction instruction; look_ahead(search, &instruction);) {
        bool has_no_frame = is_same_place(search->path.end.rsp, rsp_at_origin);
        if (has_no_frame && is_exit(&instruction))
            return instruction.effect == EFFECT_RETURN ? if_found : SEEMS_TO_RETURN;
        if (has_no_frame && instruction.effect == EFFECT_CALL)
            if_found = SEEMS_TO_RETURN;
        if (instruction.effect == EFFECT_HALT)
            turn_back(search);
        else
            go_on(search, &instruction);
    }
    return MAY_NOT_RETURN;
}

/* The steps are charged to the caller's search. */
__attribute__((noinline)) static enum prospect prospect_of(struct path_search *caller,
                                                           uintptr_t callee)
{
    if (callee == 0)
        return SEEMS_TO_RETURN;
    unsigned limit =
        caller->steps_left < CALLEE_STEP_LIMIT ? caller->steps_left : CALLEE_STEP_LIMIT;
    struct path_search search;
    start_search(&search, caller->code, callee, limit);
    enum prospect prospect = search_callee(&search);
    caller->steps_left -= limit - search.steps_left;
    return prospect;
}

static void go_on_unless_stuck(struct path_search *search, const struct instruction *instruction)
{
    if (instruction->effect == EFFECT_CALL &&
        prospect_of(search, instruction->target) == MAY_NOT_RETURN)
        turn_back(search);
    else
        go_on(search, instruction);
}

/* Compilers leave the stack unaligned only for a callee that they can see. */
static bool is_plausible_call(struct path_search *search, uintptr_t callee, struct place rsp,
                              struct place return_slot)
{
    if (rsp.anchor != return_slot.anchor)
        return true;
    int depth = return_slot.offset + WORD_SIZE - rsp.offset;
    /* With no frame at all, it is most likely the next function's return that we have found. */
    if (depth <= WORD_SIZE)
        return false;
    return depth % STACK_ALIGNMENT == 0 || prospect_of(search, callee) == RETURNS;
}

/* sigsetjmp and vfork take their return address off the stack, and put it back later. */
static bool overwrites(struct place pushed, struct place return_slot)
{
    return pushed.anchor == return_slot.anchor && pushed.offset >= return_slot.offset;
}

/* False if the search's path cannot be that of a function with its return address in that slot. */
static bool review_path(struct path_search *search, struct place return_slot,
                        struct saved_registers *registers)
{
    *registers = (struct saved_registers){0};
    struct replay replay = replay_of(search->code, &search->path);
    for (struct instruction instruction; replay_next(&replay, &instruction);) {
        if (instruction.effect == EFFECT_PUSH && overwrites(replay.after.rsp, return_slot))
            return false;
        if (instruction.effect == EFFECT_CALL &&
            !is_plausible_call(search, instruction.target, replay.before.rsp, return_slot))
            return false;
        track_registers(registers, &replay, &instruction);
    }
    return true;
}

static void start_rules(struct frame_rules *rules, unsigned cfa_register, int cfa_offset)
{
    *rules = (struct frame_rules){.cfa_register = cfa_register, .cfa_offset = cfa_offset};
    rules->registers[RETURN_COLUMN] = (struct register_rule){RULE_AT_OFFSET, .number = -WORD_SIZE};
}

static struct register_rule rule_for_slot(struct place slot, struct place return_slot)
{
    if (slot.anchor != return_slot.anchor || slot.offset >= return_slot.offset)
        return (struct register_rule){.kind = RULE_UNDEFINED};
    return (struct register_rule){RULE_AT_OFFSET,
                                  .number = slot.offset - return_slot.offset - WORD_SIZE};
}

/* The path ends where the function is left, and the registers are the caller's again. */
static bool rules_from_exit(struct path_search *search, struct frame_rules *rules)
{
    struct place return_slot = search->path.end.rsp;
    struct saved_registers registers;
    if (return_slot.anchor == NOWHERE || return_slot.offset < 0 ||
        return_slot.offset % WORD_SIZE != 0 || !review_path(search, return_slot, &registers))
        return false;
    start_rules(rules, return_slot.anchor == FROM_RSP ? STACK_POINTER : FRAME_POINTER,
                return_slot.offset + WORD_SIZE);
    for (int i = 0; i < PRESERVED_COUNT; i++) {
        struct content content = registers.each[i].content;
        if (content.provenance == OVERWRITTEN)
            return false;
        if (content.provenance != AS_AT_ORIGIN)
            rules->registers[dwarf_numbers[i]] = rule_for_slot(content.source, return_slot);
    }
    return true;
}

/* A jump through a pointer is known to be a tail call only by the epilogue before it. */
static bool is_sure_exit(const struct instruction *instruction, struct place rsp)
{
    return instruction->effect == EFFECT_POINTER_JUMP ? rsp.offset > 0 : is_exit(instruction);
}

/* 0 unless a direct call to somewhere in the code ends at the return address. */
static uintptr_t callee_before(const struct frame_site *site)
{
    struct instruction call;
    bool is_direct = decode_instruction(site->code, site->pc - DIRECT_CALL_SIZE, &call) &&
                     call.effect == EFFECT_CALL && call.next == site->pc &&
                     call.target >= site->code.start && call.target < site->code.end;
    return is_direct ? call.target : 0;
}

bool deduce_from_return(const struct frame_site *site, struct frame_rules *rules)
{
    struct path_search search;
    start_search(&search, site->code, site->pc, STEP_LIMIT);
    uintptr_t callee = site->is_return_address ? callee_before(site) : 0;
    if (prospect_of(&search, callee) == MAY_NOT_RETURN)
        return false;
    for (struct instruction instruction; look_ahead(&search, &instruction);) {
        if (is_sure_exit(&instruction, search.path.end.rsp) && rules_from_exit(&search, rules))
            return !site->is_return_address ||
                   is_plausible_call(&search, callee, rsp_at_origin, search.path.end.rsp);
        go_on_unless_stuck(&search, &instruction);
    }
    return false;
}

/* The path began at the function's entry, with the return address on top of the stack. */
static bool rules_from_prologue(struct path_search *search, struct frame_rules *rules)
{
    const struct point *end = &search->path.end;
    struct saved_registers registers;
    if (!review_path(search, rsp_at_origin, &registers))
        return false;
    /* A frame pointer comes first, since another path may have passed an alloca. */
    if (is_same_place(end->rbp, (struct place){FROM_RSP, -WORD_SIZE}))
        start_rules(rules, FRAME_POINTER, 2 * WORD_SIZE);
    else if (end->rsp.anchor == FROM_RSP && end->rsp.offset <= 0)
        start_rules(rules, STACK_POINTER, WORD_SIZE - end->rsp.offset);
    else
        return false;
    for (int i = 0; i < PRESERVED_COUNT; i++) {
        const struct saved_register *saved = &registers.each[i];
        if (saved->copy.anchor != NOWHERE || saved->content.provenance != AS_AT_ORIGIN)
            rules->registers[dwarf_numbers[i]] = rule_for_slot(saved->copy, rsp_at_origin);
    }
    return true;
}

bool deduce_from_entry(const struct frame_site *site, struct code_range function,
                       struct frame_rules *rules)
{
    struct path_search search;
    start_search(&search, site->code, function.start, STEP_LIMIT);
    for (struct instruction instruction; look_ahead(&search, &instruction);) {
        uintptr_t pc = search.path.end.pc;
        bool has_arrived = site->is_return_address
                               ? instruction.effect == EFFECT_CALL && instruction.next == site->pc
                               : pc == site->pc;
        if (has_arrived)
            return rules_from_prologue(&search, rules);
        if (pc < function.start || pc >= function.end)
            turn_back(&search);
        else
            go_on_unless_stuck(&search, &instruction);
    }
    return false;
}

#else

bool deduce_from_return(const struct frame_site *site, struct frame_rules *rules)
{
    (void)site;
    (void)rules;
    return false;
}

bool deduce_from_entry(const struct frame_site *site, struct code_range function,
                       struct frame_rules *rules)
{
    (void)function;
    return deduce_from_return(site, rules);
}

#endif
