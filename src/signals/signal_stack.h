/*
 * A signal stack of our own for each thread, which sigaltstack does not show. The kernel has it
 * unless the program sets one that can hold a signal frame, so SA_ONSTACK always finds room.
 */
#ifndef TDFT_SIGNALS_SIGNAL_STACK_H
#define TDFT_SIGNALS_SIGNAL_STACK_H

#include <signal.h>
#include <stdbool.h>

/* These are for the calling thread. */
void signal_stack_create(void);
void signal_stack_destroy(void);
bool signal_stack_exists(void);

/* Stands in for sigaltstack. */
int signal_stack_swap(const stack_t *stack, stack_t *earlier);

/* The function is called when a thread has one of the program's with room for just one handler. */
void watch_for_small_signal_stacks(void (*function)(void));

/* For a handler that blocks all signals and will return. It moves to our stack, if there is one. */
void run_on_signal_stack(void (*function)(void *), void *argument);

#endif
