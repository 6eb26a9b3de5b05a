/*
 * A program may delete a library as soon as it has loaded it. So the probes first hand the open
 * file to `tdftrace run`, which needs it for names. One byte goes with it.
 */
#ifndef TDFT_PROBES_COMMON_HANDOVER_H
#define TDFT_PROBES_COMMON_HANDOVER_H

#include "base/local_socket.h"

/* Its value is the run's token, a colon and the sandbox_depth of `run`. */
#define KEEPER_VARIABLE "TDFTRACE_KEEPER"

static inline struct local_name keeper_name(uint64_t run_token)
{
    return (struct local_name){"tdftrace-run-", run_token};
}

#endif
