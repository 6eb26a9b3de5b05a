/*
 * The kernel kills a thread that faults with the signal blocked, and runs no handler. So for a
 * thread that blocks everything the signals of faults are only hidden: open, but shown as blocked.
 */
#ifndef TDFT_RUNTIME_CRASH_MASKS_H
#define TDFT_RUNTIME_CRASH_MASKS_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

typedef int mask_function(int how, const sigset_t *set, sigset_t *earlier);

/* Stands in front of sigprocmask or pthread_sigmask. */
int change_mask_through(mask_function *next, int how, const sigset_t *set, sigset_t *earlier);

/* Blocks them in earnest, before a thread or a program inherits the mask. False if none were. */
bool block_hidden_faults(void);
/* After that, and as a thread starts. */
void hide_blocked_faults(void);

/* Whether the interrupted code took the signal to be blocked. */
bool is_hidden_fault(int number, const ucontext_t *context);

#endif
