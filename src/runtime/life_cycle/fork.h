/* A child lets go of its parent's recording, and starts its own when it first needs one. */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_FORK_H
#define TDFT_RUNTIME_LIFE_CYCLE_FORK_H

#include "base/atomic.h"
#include "runtime/life_cycle/life.h"

enum {
    MARKER_WIPED,
    MARKER_SET,
    MARKER_RESETTING
};

/* Gives the recorder this process's pid, and the time. */
void take_new_identity(void);

/* Once, as the process starts its recorder. */
void set_fork_marker(void);

/* Does what the atfork handler does, if this is a child that it never ran in. In a guard. */
void notice_fork(void);

static inline bool was_forked_unseen(void)
{
    uint32_t *marker = LOAD_ACQUIRE(life.fork_marker);
    return marker && LOAD_ACQUIRE(*marker) != MARKER_SET;
}

/* As pthread_atfork. Either may be null. */
void call_after_forks(void (*in_parent)(void), void (*in_child)(void));

#endif
