/* The verdict on a process that we recorded. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_PROGRAM_H
#define TDFT_REPORTS_VERDICT_NATIVE_PROGRAM_H

#include "reports/verdict/inquiry.h"

/* Its story is fed only these, so that a long trace costs nothing. */
bool bears_on_native_verdict(const struct tracepoint *tracepoint);

void judge_native_program(const struct inquiry *inquiry);

/* The last of its rules: for a signal, of which nothing more is known. */
bool try_signal(const struct inquiry *inquiry, const struct segment_header *summary);

#endif
