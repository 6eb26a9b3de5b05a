/* libunwind, made safe to call from a signal handler in someone else's program. */
#ifndef TDFT_PROBES_UNWIND_H
#define TDFT_PROBES_UNWIND_H

#include <stdbool.h>

bool unwinder_start(void);
void unwinder_after_fork(void);

/* `context` is the handler's third argument. */
void record_stack(void *context);

#endif
