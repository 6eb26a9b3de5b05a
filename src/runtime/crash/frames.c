#include "runtime/crash/frames.h"

#include "base/readable.h"
#include "loader/exported_functions.h"
#include "loader/symbols.h"
#include "runtime/life_cycle/code_notes.h"
#include "unwind/frame_table.h"

#include <stdlib.h>

enum {
    /* A second or two of work, and more than a stack of 32 MiB can hold. */
    DEEPEST_WALK = 1 << 21,
    FRAMES_TO_ABORT = 8,
    /* How far beneath the stack pointer a call, a leaf function or a probe may reach. */
    STACK_REACH = 16384
};

static bool is_bad_jump(const struct delivery *delivery)
{
    const siginfo_t *info = delivery->info;
    return (info->si_signo == SIGSEGV || info->si_signo == SIGBUS) && info->si_code > 0 &&
           info->si_code != SI_KERNEL &&
           (uintptr_t)info->si_addr == registers_of(delivery->context).pc;
}

struct walk walk_from_signal(const struct delivery *delivery)
{
    struct registers registers = registers_of(delivery->context);
    struct walk walk = walk_from(&registers);
    walk.has_just_called = is_bad_jump(delivery);
    return walk;
}

static bool is_in_function(uintptr_t return_address, uintptr_t function)
{
    uintptr_t call = return_address - 1;
    struct frame_description description;
    if (find_frame_description(call, &description))
        return description.start == function;
    const struct link_map *object = object_at((const void *)call);
    const elf_symbol *symbol = object ? exported_function_at(object, call) : NULL;
    return symbol && object->l_addr + symbol->st_value == function;
}

static void reverse(uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        uint64_t word = words[i];
        words[i] = words[count - 1 - i];
        words[count - 1 - i] = word;
    }
}

/* The outer frames go round in a circle while the walk lasts. */
static size_t place_of_frame(uint64_t depth)
{
    return depth < CRASH_INNER_FRAMES
               ? depth
               : CRASH_INNER_FRAMES + (depth - CRASH_INNER_FRAMES) % CRASH_OUTER_FRAMES;
}

static void straighten_outer_frames(struct crash_cause *cause)
{
    uint64_t *outer = cause->frames + CRASH_INNER_FRAMES;
    size_t oldest = place_of_frame(cause->depth) - CRASH_INNER_FRAMES;
    reverse(outer, oldest);
    reverse(outer + oldest, CRASH_OUTER_FRAMES - oldest);
    reverse(outer, CRASH_OUTER_FRAMES);
}

static void note_objects(const uint64_t *frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        note_code(frames[i] - (i > 0));
}

/* A fault between the innermost frame and its callers, where stack ought to be. */
static bool is_overflow(const struct crash_signal *signal, uintptr_t callers_stack)
{
    return signal->number == SIGSEGV && signal->code > 0 && signal->code != SI_KERNEL &&
           signal->address != signal->pc &&
           signal->address + STACK_REACH >= signal->stack_pointer &&
           signal->address < callers_stack && is_readable((const void *)callers_stack, 1);
}

void take_frames(struct crash_cause *cause, const struct delivery *delivery)
{
    struct walk walk = walk_from_signal(delivery);
    uintptr_t callers_stack = 0;
    bool is_same_stack = true;
    cause->frames[0] = walk.registers.pc;
    for (cause->depth = 1; cause->depth < DEEPEST_WALK && walk_step(&walk); cause->depth++) {
        cause->frames[place_of_frame(cause->depth)] = walk_address(&walk);
        is_same_stack &= !walk.was_interrupted;
        if (is_same_stack)
            callers_stack = walk.registers.values[STACK_POINTER];
    }
    const size_t room = CRASH_INNER_FRAMES + CRASH_OUTER_FRAMES;
    if (cause->depth > room)
        straighten_outer_frames(cause);
    note_objects(cause->frames, cause->depth < room ? cause->depth : room);
    if (cause->depth == DEEPEST_WALK)
        cause->flags |= CRASH_STACK_IS_CUT;
    if (is_overflow(&cause->signal, callers_stack)) {
        cause->flags |= CRASH_OVERFLOWED_STACK;
        cause->stack_used = callers_stack - cause->signal.address;
    }
}

uint32_t take_later_frames(uint64_t frames[CRASH_LATER_FRAMES], struct walk walk)
{
    uint32_t depth = 1;
    frames[0] = walk.registers.pc;
    while (depth < CRASH_LATER_FRAMES && walk_step(&walk))
        frames[depth++] = walk_address(&walk);
    note_objects(frames, depth);
    return depth;
}

struct delivery find_open_fault(struct walk walk)
{
    struct delivery outermost = {0};
    uintptr_t callee = 0;
    for (int depth = 0; depth < DEEPEST_WALK; depth++) {
        uintptr_t pc = walk.registers.pc;
        uintptr_t stack_pointer = walk.registers.values[STACK_POINTER];
        if (!walk_step(&walk))
            break;
        if (walk.was_interrupted && is_in_function(callee, (uintptr_t)handler_halves.run))
            outermost = delivery_at(stack_pointer);
        callee = pc;
    }
    return outermost;
}

bool was_raised_by_abort(const struct delivery *delivery)
{
    /* A sanitizer has an abort of its own, in front of libc's. */
    const struct link_map *libc = find_libc();
    const elf_symbol *symbol = libc ? find_function(libc, "abort") : NULL;
    uintptr_t function = symbol ? (uintptr_t)address_of(libc, symbol) : (uintptr_t)abort;
    struct walk walk = walk_from_signal(delivery);
    for (int depth = 0; depth < FRAMES_TO_ABORT && walk_step(&walk); depth++) {
        if (is_in_function(walk.registers.pc, function))
            return true;
    }
    return false;
}
