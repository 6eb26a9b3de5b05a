/* What an x86-64 instruction does to the flow of control, the stack and the integer registers. */
#ifndef TDFT_UNWIND_X86_INSTRUCTION_H
#define TDFT_UNWIND_X86_INSTRUCTION_H

#include "unwind/x86_encoding.h"

/* Instructions, all of which can be read. */
struct code_range {
    uintptr_t start;
    uintptr_t end;
};

enum effect {
    EFFECT_NONE,
    EFFECT_PUSH,    /* of `reg`, which may be none */
    EFFECT_POP,     /* likewise */
    EFFECT_ASSIGN,  /* reg = base + offset */
    EFFECT_LOAD,    /* reg = the word at base + offset */
    EFFECT_STORE,   /* the reverse */
    EFFECT_CLOBBER, /* any other change to `reg` that compilers commonly make */
    EFFECT_LEAVE,
    EFFECT_CALL, /* to `target`, which is 0 if it goes through a pointer */
    EFFECT_JUMP,
    EFFECT_BRANCH,
    EFFECT_RETURN,
    EFFECT_TAIL_CALL,    /* through a pointer at a fixed address, as in the PLT */
    EFFECT_POINTER_JUMP, /* another tail call, unless it is a computed goto */
    EFFECT_HALT,         /* musl's way to crash, after which the compiler expects to go on */
    EFFECT_DEAD_END      /* a trap, or a jump to who knows where, such as that of a switch */
};

struct instruction {
    enum effect effect;
    enum x86_register reg;
    enum x86_register base;
    int64_t offset;
    uintptr_t target;
    uintptr_t next;
};

/* False if there is no whole instruction at that address within the code. */
bool decode_instruction(struct code_range code, uintptr_t address, struct instruction *instruction);

bool is_preserved(enum x86_register reg);

#endif
