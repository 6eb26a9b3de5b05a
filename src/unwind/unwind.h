/*
 * The stack of an interrupted thread. libunwind takes locks, which the interrupted code may hold,
 * and libgcc faults on a bad frame. This takes no lock, allocates nothing and checks what it reads.
 */
#ifndef TDFT_UNWIND_UNWIND_H
#define TDFT_UNWIND_UNWIND_H

#include <ucontext.h>

enum {
    FRAME_LIMIT = 128,
    LARGEST_GUESSED_FRAME = 1 << 16 /* of code with no description */
};

/*
 * `context` is a handler's third argument. The first frame is where the thread was, and the rest
 * are return addresses. Returns how many, at least one. It needs 6 KiB of stack.
 */
int unwind(const ucontext_t *context, void *frames[FRAME_LIMIT]);

/* The calling thread's return addresses, from the one into the caller on, less the first few. */
int unwind_from_here(void *frames[FRAME_LIMIT], int skipped);

#endif
