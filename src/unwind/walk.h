/* The checked unwinder, a frame at a time. */
#ifndef TDFT_UNWIND_WALK_H
#define TDFT_UNWIND_WALK_H

#include "unwind/machine.h"

struct walk {
    struct registers registers;
    struct checked_memory memory;
    bool was_interrupted; /* its pc is an instruction yet to run, and not a return address */
    bool has_just_called; /* no instruction has run at its pc, which may hold no code */
};

static inline struct walk walk_from(const struct registers *interrupted)
{
    return (struct walk){.registers = *interrupted, .was_interrupted = true};
}

/* Moves to the caller. False if none is known. */
bool walk_step(struct walk *walk);

/* Readers step back from every frame but the first, as they must from a return address. */
static inline uintptr_t walk_address(const struct walk *walk)
{
    return walk->registers.pc + walk->was_interrupted;
}

#endif
