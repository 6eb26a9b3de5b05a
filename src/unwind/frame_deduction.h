/*
 * Works out a frame's rules from its machine code. It is as safe as unwind.h, and takes bounded
 * time. On any machine but x86-64 it deduces nothing.
 */
#ifndef TDFT_UNWIND_FRAME_DEDUCTION_H
#define TDFT_UNWIND_FRAME_DEDUCTION_H

#include "unwind/frame_rules.h"
#include "unwind/x86_instruction.h"

struct frame_site {
    struct code_range code; /* the object's */
    uintptr_t pc;
    bool is_return_address; /* or else it is an instruction yet to run */
};

/* Follows the code from the site to a return. False if it is not sure. */
bool deduce_from_return(const struct frame_site *site, struct frame_rules *rules);

/* Follows the code from the start of the function that holds the site. It need never return. */
bool deduce_from_entry(const struct frame_site *site, struct code_range function,
                       struct frame_rules *rules);

#endif
