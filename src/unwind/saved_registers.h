/* What becomes of the registers that a call preserves, along a path through x86-64 code. */
#ifndef TDFT_UNWIND_SAVED_REGISTERS_H
#define TDFT_UNWIND_SAVED_REGISTERS_H

#include "unwind/code_path.h"

enum provenance {
    AS_AT_ORIGIN,
    FROM_STACK,    /* the word that was at `source` when the path began */
    PERHAPS_SAVED, /* a word of the stack that the path itself may have written */
    OVERWRITTEN
};

struct content {
    enum provenance provenance;
    struct place source;
};

struct saved_register {
    struct content content;
    struct place copy; /* where the path has saved it, until that is popped */
    struct content copied;
};

enum {
    PRESERVED_COUNT = 6
};

/* It starts zeroed. */
struct saved_registers {
    struct saved_register each[PRESERVED_COUNT]; /* rbx, rbp, and r12 to r15 */
};

/* Takes in the replay's latest instruction. */
void track_registers(struct saved_registers *registers, const struct replay *replay,
                     const struct instruction *instruction);

#endif
