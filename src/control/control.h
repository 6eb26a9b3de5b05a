/* The part of the recorder file that both its process and `tdftrace ctl` change. */
#ifndef TDFT_CONTROL_CONTROL_H
#define TDFT_CONTROL_CONTROL_H

#include "layout/ring.h"
#include "options/configuration.h"
#include "options/history.h"

/* Raise this when `struct control` changes. It is not stored data, so nothing migrates. */
enum {
    CONTROL_VERSION = 1,
    CONTROL_OFFSET = 2048
};

_Static_assert(sizeof(struct recorder_header) <= CONTROL_OFFSET, "the control block comes next");

struct control {
    uint32_t lock;
    struct configuration configuration;
};

enum {
    HISTORY_OFFSET = CONTROL_OFFSET + sizeof(struct control)
};

/* Fills in a new ring's control block, and what its header and its view say of that. */
struct control *control_create(struct ring_view *ring, const struct configuration *configuration);

/* Null if the ring was made by a release with another control layout. */
struct control *control_of(const struct ring_view *ring);

/* Takes the lock by force after a second, since its holder may have been killed. */
void control_lock(struct control *control);
void control_unlock(struct control *control);

/* A private copy that is safe to use whatever the shared one holds. */
void control_read(const struct control *control, struct configuration *copy);

/*
 * Stores the result of change_apply, apart from the active bytes. Under the lock. The time is on
 * the recorded process's monotonic clock.
 */
void control_commit(const struct ring_view *ring, struct control *control,
                    const struct change *change, uint32_t earlier_triggers, int64_t now_ns);

/*
 * Applies rules through a scratch copy, so that no tracepoint flickers on the way. Under the
 * lock.
 */
void control_select(struct slice rules, const struct module_view *module, unsigned char *active,
                    bool from_scratch);

void ring_set_suspended(const struct ring_view *ring, bool suspended);

#endif
