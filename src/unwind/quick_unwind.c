#include "unwind/quick_unwind.h"

#include "unwind/machine.h"
#include "unwind/short_rules.h"
#include "unwind/stack_bounds.h"

#include <string.h>

#define WORD sizeof(uintptr_t)

struct position {
    uintptr_t pc; /* 0 at the end */
    uintptr_t stack_pointer;
    uintptr_t frame_pointer;
};

/* A word that starts in this range can be read. The kernel is asked about any other. */
struct sure_range {
    uintptr_t start;
    uintptr_t size;
};

struct walk {
    struct position at;
    struct sure_range sure;
    struct checked_memory memory;
    struct passing_code passing;
    uint64_t identity; /* of the latest frame's code */
    uint64_t objects;  /* the sum of all frames' */
    void **next;
    void **end;
};

static inline bool read_sure_word(struct sure_range sure, uintptr_t address, uintptr_t *word)
{
    if (address - sure.start >= sure.size)
        return false;
    memcpy(word, (const void *)address, WORD);
    return true;
}

/* Zero if it cannot be read. */
static uintptr_t word_at(struct walk *walk, uintptr_t address)
{
    uintptr_t word;
    bool is_read = read_sure_word(walk->sure, address, &word) ||
                   read_checked_word(&walk->memory, address, &word);
    return is_read ? word : 0;
}

static inline uintptr_t without_signature(uintptr_t pc)
{
#if defined(__aarch64__)
    return plain_code_address(pc);
#else
    return pc;
#endif
}

static inline uintptr_t cfa_of(struct position at, union short_rule rule)
{
    return (rule.kind == SHORT_FROM_STACK_POINTER ? at.stack_pointer : at.frame_pointer) +
           rule.cfa_offset;
}

/* Most frames are like the one before. This loop calls nothing, and so stays in registers. */
__attribute__((noinline)) static void take_easy_steps(struct walk *walk)
{
    struct position at = walk->at;
    const struct sure_range sure = walk->sure;
    const uint64_t identity = walk->identity;
    void **next = walk->next;
    union short_rule rule;
    while (next < walk->end && at.pc != 0 && find_cached_rule(at.pc, identity, &rule) &&
           rule.kind <= SHORT_FROM_FRAME_POINTER) {
        uintptr_t cfa = cfa_of(at, rule);
        uintptr_t pc;
        if (!read_sure_word(sure, cfa - rule.return_place * WORD, &pc) ||
            (rule.frame_pointer_place &&
             !read_sure_word(sure, cfa - rule.frame_pointer_place * WORD, &at.frame_pointer)))
            break;
        *next++ = (void *)at.pc;
        at.pc = without_signature(pc);
        at.stack_pointer = cfa;
    }
    walk->objects += identity * (uint64_t)(next - walk->next);
    walk->next = next;
    walk->at = at;
}

static void step_by_rule(struct walk *walk, union short_rule rule)
{
    uintptr_t cfa = cfa_of(walk->at, rule);
    walk->at.pc = without_signature(word_at(walk, cfa - rule.return_place * WORD));
    if (rule.frame_pointer_place)
        walk->at.frame_pointer = word_at(walk, cfa - rule.frame_pointer_place * WORD);
    walk->at.stack_pointer = cfa;
}

/*
 * For code with no description, such as a JIT's or the start of a coroutine. The guess may lead
 * anywhere, even to a guard page that the program has put within its stack.
 */
static void step_by_guess(struct walk *walk)
{
    uintptr_t frame = walk->at.frame_pointer;
    walk->sure.size = 0;
    if (frame % WORD != 0 || frame - walk->at.stack_pointer > LARGEST_GUESSED_FRAME)
        walk->at.pc = 0;
    else
        walk->at = (struct position){without_signature(word_at(walk, frame + WORD)),
                                     frame + 2 * WORD, word_at(walk, frame)};
}

/* False if the frame needs the plain unwinder. */
static bool take_any_step(struct walk *walk)
{
    union short_rule rule = find_short_rule(walk->at.pc, &walk->passing, &walk->identity);
    if (rule.kind != SHORT_NO_CODE) {
        *walk->next++ = (void *)walk->at.pc;
        walk->objects += walk->identity;
    }
    if (rule.kind <= SHORT_FROM_FRAME_POINTER)
        step_by_rule(walk, rule);
    else if (rule.kind == SHORT_UNDESCRIBED)
        step_by_guess(walk);
    else
        walk->at.pc = 0;
    return rule.kind != SHORT_WILL_NOT_DO;
}

static bool take_all_steps(struct walk *walk, void **frames)
{
    /* The first frame is our own. */
    bool can_go_on = take_any_step(walk);
    walk->next = frames;
    walk->objects = 0;
    while (can_go_on) {
        take_easy_steps(walk);
        if (walk->at.pc == 0 || walk->next == walk->end)
            return true;
        can_go_on = take_any_step(walk);
    }
    return false;
}

static uint64_t sum_of_identities(void *const *frames, int depth)
{
    struct passing_code passing = {0};
    uint64_t sum = 0;
    for (int i = 0; i < depth; i++) {
        uint64_t identity;
        find_short_rule((uintptr_t)frames[i], &passing, &identity);
        sum += identity;
    }
    return sum;
}

__attribute__((noinline)) int unwind_quickly(void *frames[FRAME_LIMIT], uint64_t *objects)
{
    struct registers registers;
    save_registers(&registers);
    uintptr_t start = registers.values[STACK_POINTER];
    uintptr_t size = end_of_readable_stack(start) - start;
    struct walk walk = {.at = {registers.pc, start, registers.values[FRAME_POINTER]},
                        .sure = {start, size >= WORD ? size - WORD + 1 : 0},
                        .next = frames,
                        .end = frames + FRAME_LIMIT};
    if (take_all_steps(&walk, frames)) {
        *objects = walk.objects;
        return (int)(walk.next - frames);
    }
    int depth = unwind_from_here(frames, 1);
    *objects = sum_of_identities(frames, depth);
    return depth;
}
