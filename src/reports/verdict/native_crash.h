/* Verdicts from a native program's crash record. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_CRASH_H
#define TDFT_REPORTS_VERDICT_NATIVE_CRASH_H

#include "reports/verdict/inquiry.h"

/* A fault, an abort, an assertion or an exception of the program's own making. */
bool try_crash_record(const struct inquiry *inquiry, const struct segment_header *summary);

/* A fatal signal from another process, which may only have ended a hang. */
bool try_sent_signal(const struct inquiry *inquiry, const struct segment_header *summary);

#endif
