/* The stack of a thread that had a fatal signal, however deep it is. */
#ifndef TDFT_RUNTIME_CRASH_FRAMES_H
#define TDFT_RUNTIME_CRASH_FRAMES_H

#include "layout/crash_ledger.h"
#include "signals/handler_frame.h"
#include "unwind/walk.h"

/* Also after a call to an address that holds no code. */
struct walk walk_from_signal(const struct delivery *delivery);

/* Fills in the frames, the depth and whether the stack overflowed. `cause->signal` is set. */
void take_frames(struct crash_cause *cause, const struct delivery *delivery);
/* Returns how many. */
uint32_t take_later_frames(uint64_t frames[CRASH_LATER_FRAMES], struct walk walk);

/* The outermost fatal signal whose handler is on the stack. Its context is null if none is. */
struct delivery find_open_fault(struct walk walk);

bool was_raised_by_abort(const struct delivery *delivery);

#endif
