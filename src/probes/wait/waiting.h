/* One wait, from just before its call to just after. All of this keeps errno. */
#ifndef TDFT_PROBES_WAIT_WAITING_H
#define TDFT_PROBES_WAIT_WAITING_H

#include "layout/wait_ledgers.h"
#include "probes/wait/libc_waits.h"

struct pending_wait {
    struct current_wait wait;
    struct current_wait outer; /* that a signal handler has interrupted */
    const void *caller;
    uint32_t (*find_owner)(uint64_t lock); /* may be null */
    uint32_t epoch;                        /* 0 if the wait is not recorded */
};

/* For a call that is known to wait. All but the wait's time, site and owner are filled in. */
void begin_wait(struct pending_wait *pending);
void end_wait(struct pending_wait *pending);

/* For a call that may not block. It counts only if it takes long. */
void begin_call(struct pending_wait *pending, enum wait_kind kind, int fd, const void *caller);
void end_call(struct pending_wait *pending);

/* Ends the wait that the table shows, which the thread has left by a jump or by cancellation. */
void abandon_wait(void);

/* For the watchers of threads. */
void end_thread_waits(void);

/* In a wrapper, these have the value of `call`, which may use `libc`. */
#define WAITED(wait_kind, what, wait_flags, call)                                                  \
    (!wait_probe_is_on() ? (call) : __extension__({                                                \
        struct pending_wait pending_ = {                                                           \
            .wait = {.kind = (wait_kind), .object = (uintptr_t)(what), .flags = (wait_flags)},     \
            .caller = CALLER};                                                                     \
        begin_wait(&pending_);                                                                     \
        __typeof__(call) result_ = (call);                                                         \
        end_wait(&pending_);                                                                       \
        result_;                                                                                   \
    }))

#define MAYBE_WAITED(can_block, kind, fd, call)                                                    \
    (!wait_probe_is_on() || !(can_block) ? (call) : __extension__({                                \
        struct pending_wait pending_;                                                              \
        begin_call(&pending_, kind, fd, CALLER);                                                   \
        __typeof__(call) result_ = (call);                                                         \
        end_call(&pending_);                                                                       \
        result_;                                                                                   \
    }))

#endif
