/* What the threads of a native program were doing at its end, where no fault explains that. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_HANG_H
#define TDFT_REPORTS_VERDICT_NATIVE_HANG_H

#include "analysis/thread_states.h"
#include "reports/verdict/inquiry.h"

/* Adds to a finished verdict, unless that has found a fault. */
void mention_waits(const struct inquiry *inquiry);

bool is_long_wait(const struct seen_thread *thread);
/* A lock has long been wanted, or main has long waited for other threads and not for the world. */
bool seems_hung(const struct thread_states *states);
void cite_wait(const struct inquiry *inquiry, const struct thread_states *states,
               const struct seen_thread *thread, const char *text);
void own_up_to_missing_tables(const struct inquiry *inquiry, const struct thread_states *states);

#endif
