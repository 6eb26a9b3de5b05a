/* What a Java thread is doing in one javacore. */
#ifndef TDFT_REPORTS_WAITS_JAVA_ACTIVITY_H
#define TDFT_REPORTS_WAITS_JAVA_ACTIVITY_H

#include "model/javacore.h"

enum activity_kind {
    ACTIVITY_UNKNOWN, /* it has no Java stack, or only a part of one */
    ACTIVITY_RUNNING,
    ACTIVITY_NATIVE,  /* in a native method that is not known to wait */
    ACTIVITY_MONITOR, /* blocked on entering one */
    ACTIVITY_LOCK,    /* parked on one of java.util.concurrent's */
    ACTIVITY_WAIT,
    ACTIVITY_PARK,
    ACTIVITY_SLEEP,
    ACTIVITY_IO,
};

struct activity {
    enum activity_kind kind;
    size_t site; /* the innermost frame outside the class library, or else 0 */
};

struct activity activity_of(const struct java_thread *thread);
/* Null for ACTIVITY_UNKNOWN. */
const char *activity_name(enum activity_kind kind);

static inline bool is_executing(struct activity activity)
{
    return activity.kind == ACTIVITY_RUNNING || activity.kind == ACTIVITY_NATIVE;
}

static inline bool is_blocked(struct activity activity)
{
    return activity.kind == ACTIVITY_MONITOR || activity.kind == ACTIVITY_LOCK;
}

#endif
