/* The calling thread's stack as the program would know it, with no frame of the probes. */
#ifndef TDFT_PROBES_STACKS_PROGRAMS_FRAMES_H
#define TDFT_PROBES_STACKS_PROGRAMS_FRAMES_H

#include "probes/common/interpose.h"
#include "unwind/quick_unwind.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's */
extern INTERNAL const char __ehdr_start[], etext[];

static inline bool is_wrapper_code(const void *code)
{
    return (uintptr_t)code >= (uintptr_t)__ehdr_start && (uintptr_t)code < (uintptr_t)etext;
}

/* Otherwise as unwind_quickly. */
static inline int find_programs_frames(void *frames[FRAME_LIMIT], uint64_t *objects)
{
    int all = unwind_quickly(frames, objects);
    int depth = 0;
    for (int i = 0; i < all; i++) {
        if (!is_wrapper_code(frames[i]))
            frames[depth++] = frames[i];
    }
    return depth;
}

#endif
