/* All that can be learnt of a signal from within its process. Nothing here calls malloc. */
#ifndef TDFT_RUNTIME_CRASH_INSPECTION_H
#define TDFT_RUNTIME_CRASH_INSPECTION_H

#include "layout/crash_ledger.h"
#include "signals/handler_frame.h"

/* Cheap, and without the thread's name. */
struct crash_signal describe_signal(const struct delivery *delivery, uint32_t thread);

/* On the thread that had the signal. It needs tens of kilobytes of stack. */
void inspect_signal(struct crash_cause *cause, const struct delivery *delivery,
                    bool is_last_chance);

#endif
