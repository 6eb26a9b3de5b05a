/* The verdict on a native program whose wait tables show a deadlock. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_DEADLOCK_H
#define TDFT_REPORTS_VERDICT_NATIVE_DEADLOCK_H

#include "reports/verdict/inquiry.h"

/* It declines if a fault other than SIGABRT ended the program. */
bool try_deadlock(const struct inquiry *inquiry, const struct segment_header *summary);

#endif
