/* How much of the calling thread's stack can be read without asking the kernel. */
#ifndef TDFT_UNWIND_STACK_BOUNDS_H
#define TDFT_UNWIND_STACK_BOUNDS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether it is on the stack that the thread began on. */
bool is_on_home_stack(uintptr_t stack_pointer);

/*
 * The end of the memory above the caller's stack pointer that stays readable while it runs. On a
 * coroutine's stack or a signal stack, whose extent nobody has told us, that is the end of the
 * page.
 */
uintptr_t end_of_readable_stack(uintptr_t stack_pointer);

#endif
