/* How far the process has come. Written under the recorder's lock, or in a new child. */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_LIFE_H
#define TDFT_RUNTIME_LIFE_CYCLE_LIFE_H

#include "runtime/basics/cache_line.h"

#include <stdbool.h>
#include <stdint.h>

enum stage {
    STAGE_UNSTARTED,
    STAGE_FORKED,
    STAGE_RUNNING,
    STAGE_UNABLE
};

struct life {
    NEW_CACHE_LINE enum stage stage; /* read for each event on the general path */
    bool starts_suspended;
    /* The kernel zeroes this in any child, even one made without the atfork handlers. */
    uint32_t *fork_marker;
};

extern struct life life;

#endif
