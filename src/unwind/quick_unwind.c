#include "unwind/quick_unwind.h"

#include "unwind/machine.h"
#include "unwind/short_rules.h"
#include "unwind/stack_bounds.h"

#include <string.h>

enum {
    WORD = sizeof(uintptr_t),
    TOO_HARD = -1
};

struct walk {
    uintptr_t pc;
    uintptr_t stack_pointer;
    uintptr_t frame_pointer;
    /* A word that starts in this range can be read. The kernel is asked about any other. */
    uintptr_t sure_start;
    uintptr_t sure_size;
    struct checked_memory *memory;
};

/* Apart, so that the walk itself stays in registers. */
static uintptr_t checked_word_or_zero(struct checked_memory *memory, uintptr_t address)
{
    uintptr_t word;
    return read_checked_word(memory, address, &word) ? word : 0;
}

/* Zero if it cannot be read. */
static inline uintptr_t word_at(const struct walk *walk, uintptr_t address)
{
    if (__builtin_expect(address - walk->sure_start >= walk->sure_size, false))
        return checked_word_or_zero(walk->memory, address);
    uintptr_t word;
    memcpy(&word, (const void *)address, sizeof word);
    return word;
}

static inline void step_by_rule(struct walk *walk, union short_rule rule, uintptr_t base)
{
    uintptr_t cfa = base + rule.cfa_offset;
    walk->pc = word_at(walk, cfa - (uintptr_t)rule.return_place * WORD);
    if (rule.frame_pointer_place)
        walk->frame_pointer = word_at(walk, cfa - (uintptr_t)rule.frame_pointer_place * WORD);
    walk->stack_pointer = cfa;
}

/*
 * For code with no description, such as a JIT's or the start of a coroutine. The guess may lead
 * anywhere, even to a guard page that the program has put within its stack.
 */
static inline void step_by_guess(struct walk *walk)
{
    uintptr_t frame = walk->frame_pointer;
    walk->sure_size = 0;
    walk->pc = 0;
    if (frame % WORD != 0 || frame - walk->stack_pointer > LARGEST_GUESSED_FRAME)
        return;
    walk->frame_pointer = word_at(walk, frame);
    walk->pc = word_at(walk, frame + WORD);
    walk->stack_pointer = frame + 2 * (uintptr_t)WORD;
}

static inline uintptr_t unsigned_pc(uintptr_t pc)
{
#if defined(__aarch64__)
    return plain_code_address(pc);
#else
    return pc;
#endif
}

static inline int walk_by_short_rules(struct walk walk, void **frames, struct passing_code *passing)
{
    /* The first frame is our own. */
    int depth = -1;
    for (; walk.pc != 0 && depth < FRAME_LIMIT; walk.pc = unsigned_pc(walk.pc)) {
        union short_rule rule = find_short_rule(walk.pc, passing);
        if (rule.kind == SHORT_NO_CODE)
            break;
        frames[depth < 0 ? 0 : depth] = (void *)walk.pc;
        depth++;
        if (rule.kind == SHORT_FROM_STACK_POINTER)
            step_by_rule(&walk, rule, walk.stack_pointer);
        else if (rule.kind == SHORT_FROM_FRAME_POINTER)
            step_by_rule(&walk, rule, walk.frame_pointer);
        else if (rule.kind == SHORT_UNDESCRIBED)
            step_by_guess(&walk);
        else
            return rule.kind == SHORT_OUTERMOST ? depth : TOO_HARD;
    }
    return depth;
}

__attribute__((noinline)) int unwind_quickly(void *frames[FRAME_LIMIT], uint64_t *objects)
{
    struct registers registers;
    save_registers(&registers);
    uintptr_t start = registers.values[STACK_POINTER];
    struct checked_memory memory = {0};
    struct walk walk = {.pc = registers.pc,
                        .stack_pointer = start,
                        .frame_pointer = registers.values[FRAME_POINTER],
                        .sure_start = start,
                        .sure_size = (end_of_readable_stack(start) - start) / WORD * WORD,
                        .memory = &memory};
    /* No word may reach past the end. */
    walk.sure_size -= walk.sure_size > 0 ? WORD - 1 : 0;
    struct passing_code passing = {0};
    int depth = walk_by_short_rules(walk, frames, &passing);
    if (depth == TOO_HARD) {
        depth = unwind_from_here(frames, 1);
        passing.all_identities = 0;
        for (int i = 0; i < depth; i++)
            find_short_rule((uintptr_t)frames[i], &passing);
    }
    *objects = passing.all_identities;
    return depth;
}
