/* The calling thread's stack, at a few nanoseconds a frame. It is as safe as unwind.h. */
#ifndef TDFT_UNWIND_QUICK_UNWIND_H
#define TDFT_UNWIND_QUICK_UNWIND_H

#include "unwind/unwind.h"

#include <stdint.h>

/*
 * Gives the return addresses from the one into its caller on, and returns how many. `objects` is
 * the same for two equal stacks only if the same libraries are at those addresses.
 */
int unwind_quickly(void *frames[FRAME_LIMIT], uint64_t *objects);

#endif
