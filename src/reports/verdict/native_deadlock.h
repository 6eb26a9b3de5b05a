/* What the wait probe's tables add to a native program's verdict. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_DEADLOCK_H
#define TDFT_REPORTS_VERDICT_NATIVE_DEADLOCK_H

#include "reports/verdict/inquiry.h"

/* For a program that did not leave by itself. It declines if a fault other than SIGABRT ended it.
 */
bool try_deadlock(const struct inquiry *inquiry, const struct segment_header *summary);

/* Adds what the threads were waiting for to a finished verdict that has found no fault. */
void mention_waits(const struct inquiry *inquiry);

#endif
