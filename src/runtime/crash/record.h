/*
 * Keeps the crash ledger through each step that a fatal signal may take. These are safe in a
 * handler, need little of the caller's stack, and keep errno.
 */
#ifndef TDFT_RUNTIME_CRASH_RECORD_H
#define TDFT_RUNTIME_CRASH_RECORD_H

#include "layout/crash_ledger.h"
#include "signals/handler_frame.h"

/* Called once the ledger tells of the end, on the thread that brought it. May be null. */
extern void (*announce_crash)(const struct crash_cause *cause);

/* The process is about to die of it. If another thread was first, this waits for that. */
void record_fatal_signal(const struct delivery *delivery, unsigned flags);

/* For a signal that will not kill, unless it is abort's. */
void record_if_aborting(const struct delivery *delivery, unsigned flags);

/* Around the program's own handler. The first gives what the second takes. */
uint32_t record_handler_start(const struct delivery *delivery, bool was_reset);
void record_handler_return(const struct delivery *delivery, uint32_t outer_handler);

/* The program has put a default action back, as handlers do before they raise a signal again. */
void record_action_reset(void);

/* True on the stack that the recording moves to, which leaves a frame on the signal stack. */
bool is_on_work_stack(void);

/* Before exit or _exit takes effect. */
void record_exit(void);

#endif
