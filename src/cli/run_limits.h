/* How much a run's processes keep. Both functions tell them through the environment. */
#ifndef TDFT_CLI_RUN_LIMITS_H
#define TDFT_CLI_RUN_LIMITS_H

#include "options/files.h"

/* Probes need more room than the default, for stacks. A size in the options wins. */
uint64_t choose_ring_size(const struct startup *startup, bool has_probes);

/* If so, each ring wraps, and is saved when its process ends. */
void announce_deferral(bool defers);

#endif
