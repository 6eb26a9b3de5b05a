/* Reading where a damaged stack may point, without a fault. */
#ifndef TDFT_UNWIND_CHECKED_MEMORY_H
#define TDFT_UNWIND_CHECKED_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

/* The pages that were last found readable. It starts zeroed, and is good for one walk. */
struct checked_memory {
    uintptr_t pages[2];
};

bool read_checked_word(struct checked_memory *memory, uintptr_t address, uintptr_t *value);

#endif
