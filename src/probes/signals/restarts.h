/*
 * When several signals interrupt a system call, the first handler's SA_RESTART decides its fate.
 * If that handler is ours, a signal with which the program meant to end the call would not.
 */
#ifndef TDFT_PROBES_SIGNALS_RESTARTS_H
#define TDFT_PROBES_SIGNALS_RESTARTS_H

#include <ucontext.h>

/* For a handler with SA_RESTART that blocks all signals: lets the next signal in line decide. */
void undo_unwanted_restart(ucontext_t *context);

#endif
