/* What the kernel pushes on a stack to run a handler, and how to run that on another stack. */
#ifndef TDFT_SIGNALS_HANDLER_FRAME_H
#define TDFT_SIGNALS_HANDLER_FRAME_H

#include "signals/kernel_signals.h"

#include <ucontext.h>

struct delivery {
    siginfo_t *info;
    ucontext_t *context;
};

/* How to go on once the first half of a handler has looked at a signal. */
struct handler_route {
    intptr_t shift; /* from copy_frame_back, or 0 */
    signal_handler *handler;
};

struct handler_halves {
    /* `frame` is the stack pointer with which the handler was entered. */
    struct handler_route (*choose)(int number, siginfo_t *info, ucontext_t *context, char *frame);
    /* It is entered as if by the kernel, on the shifted frame. */
    void (*run)(int number, siginfo_t *info, ucontext_t *context, signal_handler *handler);
};

/* To be set before the handler is installed. */
extern __attribute__((visibility("hidden"))) struct handler_halves handler_halves;
__attribute__((visibility("hidden"))) signal_handler two_part_handler;

/* Gives an action what it needs for its handler to return. */
void ensure_restorer(struct kernel_action *action);

/* From the stack pointer that a handler returns with. */
struct delivery delivery_at(uintptr_t stack_pointer);

/* True if the kernel left the interrupted stack to put this frame on the signal stack. */
bool frame_changed_stacks(const char *frame, const ucontext_t *context);

/* Copies such a frame to where it would be without SA_ONSTACK. Gives how far, or 0 for no room. */
intptr_t copy_frame_back(const char *frame, const ucontext_t *context);

#endif
