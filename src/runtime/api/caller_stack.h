/* The `stack` action. */
#ifndef TDFT_RUNTIME_API_CALLER_STACK_H
#define TDFT_RUNTIME_API_CALLER_STACK_H

#include <stdint.h>

/*
 * Stores the thread's stack from the frame of the return address `caller` outwards, unless it is
 * stored already. Returns its number, or 0 if there is no room. It is safe in a signal handler.
 */
uint32_t store_caller_stack(const void *caller);

#endif
