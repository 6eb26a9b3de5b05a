/*
 * Sets the CPU time that samples stand for against the kernel's clocks, and records what is short.
 */
#ifndef TDFT_PROBES_CPU_CPU_LEDGER_H
#define TDFT_PROBES_CPU_CPU_LEDGER_H

#include "layout/sampling.h"

#include <pthread.h>
#include <stdint.h>

enum unsampled {
    UNSAMPLED_EARLY,
    UNSAMPLED_BLOCKED,
    UNSAMPLED_NO_TIMER,
    UNSAMPLED_UNSEEN,
    UNSAMPLED_REST
};

/* These are for the calling thread. The two in the middle are safe in its signal handler. */
void ledger_open(void);
void ledger_explain(int64_t ns);
void ledger_add_unsampled(int64_t ns, enum unsampled reason);
/* `reason` explains any time that is missing. */
void ledger_close(enum unsampled reason);

/* The recorder's thread does none of the program's work. */
void ledger_leave_out(pthread_t thread);
void ledger_forget_parent(void);

#endif
