/* The process's one recorder: start-up, fork and exit. */
#ifndef TDFT_RUNTIME_RECORDER_H
#define TDFT_RUNTIME_RECORDER_H

#include "base/atomic.h"
#include "control/control.h"
#include "runtime/backing.h"
#include "runtime/guard.h"

struct recorder {
    struct segment_header identity;
    struct startup startup;
    struct backing backing;
    struct control *control;    /* null if there is no ring */
    struct configuration draft; /* a private copy to work on, under the lock */
};

extern struct recorder recorder;

/* Starts the recorder if need be, also in a forked child. False if it cannot record. */
bool recorder_ready(void);

/* Like tdft_module_load, but safe in a handler or an allocator, since it starts no thread. */
void recorder_add_module(struct tdft_module *module);

/* Begins a guard and takes the lock on modules, metadata and configuration. */
void recorder_lock(struct guard *guard);
void recorder_unlock(const struct guard *guard);

static inline struct recorder_header *recorder_header(void)
{
    return recorder.backing.ring.header;
}

#define SETTING(name) LOAD_RELAXED(recorder.control->configuration.settings.name)

#endif
