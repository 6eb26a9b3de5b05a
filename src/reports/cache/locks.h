/* How long the shared cache's locks were awaited and held. */
#ifndef TDFT_REPORTS_CACHE_LOCKS_H
#define TDFT_REPORTS_CACHE_LOCKS_H

#include "reports/common/groups.h"
#include "reports/common/report.h"

/* Three steps for each lock, in the order in which they happen. */
enum lock_role {
    WRITE_WAIT,
    WRITE_LOCKED,
    WRITE_UNLOCKED,
    READ_WAIT,
    READ_LOCKED,
    READ_UNLOCKED,
    FILE_WAIT,
    FILE_LOCKED,
    OTHER_JVM_WAIT,
    LOCK_ROLE_COUNT
};

/* A zeroed one is empty. */
struct cache_locks {
    struct groups times; /* lock, caller */
    VECTOR(struct thread_locks) threads;
};

void locks_feed(struct cache_locks *locks, const struct event *event, enum lock_role role,
                const struct value *values);
void locks_note_loss(struct cache_locks *locks, const struct event *loss);
void add_locks(const struct cache_locks *locks, struct section *section);
void locks_free(struct cache_locks *locks);

#endif
