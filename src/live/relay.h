/* Standing in for a program: each signal reaches it once, and we stop when it stops. */
#ifndef TDFT_LIVE_RELAY_H
#define TDFT_LIVE_RELAY_H

#include "live/witness.h"

#include <sys/resource.h>

struct relay_end {
    int status;           /* as waitpid gives it */
    bool was_interrupted; /* SIGINT went to the whole group */
    struct rusage usage;
};

/* Until the program has ended. With all signals blocked. */
struct relay_end relay_signals(pid_t program, struct witness *witness);

#endif
