/* Which stacks the recording already has. Nothing here waits for another thread. */
#ifndef TDFT_PROBES_STACKS_STORED_STACKS_H
#define TDFT_PROBES_STACKS_STORED_STACKS_H

#include <stdint.h>

/* A stack is known by this alone, which is never 0. `objects` is from unwind_quickly. */
static inline uint64_t stack_key(void *const *frames, int depth, uint64_t objects)
{
    uint64_t key = objects;
    for (int i = 0; i < depth; i++) {
        key = (key ^ (uintptr_t)frames[i]) * 0x9e3779b97f4a7c15;
        key ^= key >> 32;
    }
    return key | 1;
}

/* Both give the stack's number, or 0. The second stores it if it is new. */
uint32_t find_stored_stack(uint64_t key);
uint32_t store_stack_once(uint64_t key, void *const *frames, int depth);

#endif
