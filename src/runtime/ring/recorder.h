/* The state of the process's one recorder, which the life cycle sets up and all others use. */
#ifndef TDFT_RUNTIME_RING_RECORDER_H
#define TDFT_RUNTIME_RING_RECORDER_H

#include "base/atomic.h"
#include "control/control.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/guard.h"
#include "runtime/basics/lock.h"
#include "runtime/ring/backing.h"

struct recorder {
    struct segment_header identity;
    struct startup startup;
    struct backing backing;
    struct control *control;      /* null if there is no ring */
    struct configuration draft;   /* a private copy to work on, under the lock */
    bool is_stopped;              /* by tdft_stop */
    NEW_CACHE_LINE uint32_t lock; /* taken through recorder_lock */
};

extern struct recorder recorder;

/* The setting in the control block, or in the draft while there is none. */
TDFT_LOCAL extern const uint8_t *methods_epoch;

static inline struct recorder_header *recorder_header(void)
{
    return recorder.backing.ring.header;
}

/* If so, only what the program asks for by name may make a system call. */
static inline bool recorder_is_stopped(void)
{
    return LOAD_RELAXED(recorder.is_stopped);
}

/* For invariants. The lock has no owner, so another thread's hold passes too. */
static inline bool holds_recorder_lock(void)
{
    return in_guard() && LOAD_RELAXED(recorder.lock) != LOCK_FREE;
}

#define SETTING(name) LOAD_RELAXED(recorder.control->configuration.settings.name)

#endif
