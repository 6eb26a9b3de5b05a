/* Finds what a loaded object's .eh_frame says about the function at an address. */
#ifndef TDFT_UNWIND_FRAME_TABLE_H
#define TDFT_UNWIND_FRAME_TABLE_H

#include "unwind/dwarf_bytes.h"

/* An FDE, with its CIE. */
struct frame_description {
    uintptr_t start;
    uint64_t code_alignment;
    int64_t data_alignment;
    uint64_t return_register;
    unsigned pointer_encoding;
    bool has_augmentation;
    bool is_signal_frame;
    struct dwarf_bytes common_instructions;
    struct dwarf_bytes instructions;
};

bool find_frame_description(uintptr_t address, struct frame_description *description);

#endif
