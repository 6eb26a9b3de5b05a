/* Where the threads that were not waiting at a native program's end ran, by their cpu samples. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_RUNNERS_H
#define TDFT_REPORTS_VERDICT_NATIVE_RUNNERS_H

#include "analysis/thread_states.h"
#include "reports/verdict/inquiry.h"

/* Gives a clause such as `thread 7 a was running in f (x.c:3) ...` for the first, or null. */
const char *cite_runners(const struct inquiry *inquiry, const struct thread_states *states);

#endif
