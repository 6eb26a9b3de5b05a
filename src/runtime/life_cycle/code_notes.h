/*
 * Makes the recording say which object holds an address. It keeps errno, and is safe in a handler.
 */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_CODE_NOTES_H
#define TDFT_RUNTIME_LIFE_CYCLE_CODE_NOTES_H

#include "runtime/code/mappings.h"

void note_new_code(uintptr_t address);

static inline void note_code(uintptr_t address)
{
    if (!mappings_cover(address))
        note_new_code(address);
}

#endif
