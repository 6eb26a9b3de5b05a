/* The limit on all that the children of a probed run without -o leave on disk. */
#ifndef TDFT_RUNTIME_COLLECTOR_QUOTA_H
#define TDFT_RUNTIME_COLLECTOR_QUOTA_H

#include "runtime/collector/plan.h"

enum {
    /* Past it, only children that crashed are kept, and past twice as much, none. */
    CHILDREN_QUOTA = 256 << 20,
    /* So that their number has a limit too. */
    LEAST_CHARGE = 256 << 10
};

/* Counts a refusal. */
bool quota_admits(struct collector_desk *desk, uint32_t pid, enum ending ending);
void quota_charge(struct collector_desk *desk, uint32_t pid, uint64_t size);

#endif
