#include "reports/waits/java_activity.h"

#include "reports/waits/java_stacks.h"

static const char *const lock_classes[] = {"java/util/concurrent/locks/Reentrant",
                                           "java/util/concurrent/locks/StampedLock", NULL};
static const char *const receiving[] = {".read", "tRead", ".recv", ".receive", ".poll", NULL};

/* A thread that was just woken, or that sleeps, can have state R, so its stack decides. */
static enum activity_kind kind_of(const struct java_thread *thread)
{
    const char *innermost = method_at(thread, 0);
    bool is_parked = thread->wait.kind == JAVA_WAIT_PARKED;
    if (thread->wait.kind == JAVA_WAIT_BLOCKED || slice_is(slice_of(thread->state), "B"))
        return ACTIVITY_MONITOR;
    if (is_parked && (thread->wait.owner_id != 0 || thread->wait.owner_has_ended ||
                      starts_with_any(thread->wait.object, lock_classes)))
        return ACTIVITY_LOCK;
    if (is_parked || strstr(innermost, "/Unsafe.park"))
        return ACTIVITY_PARK;
    if (strstr(innermost, "java/lang/Thread.sleep"))
        return ACTIVITY_SLEEP;
    if (thread->wait.kind == JAVA_WAIT_WAITING || slice_is(slice_of(thread->state), "CW"))
        return ACTIVITY_WAIT;
    if (!thread->frames.items[0].is_native)
        return ACTIVITY_RUNNING;
    if (is_listening(thread) || is_sending(thread) || has_any(innermost, receiving))
        return ACTIVITY_IO;
    return strstr(innermost, ".wait") ? ACTIVITY_WAIT : ACTIVITY_NATIVE;
}

struct activity activity_of(const struct java_thread *thread)
{
    if (thread->frames.count == 0 || thread->is_cut)
        return (struct activity){0};
    return (struct activity){.kind = kind_of(thread), .site = find_site(thread)};
}

const char *activity_name(enum activity_kind kind)
{
    static const char *const names[] = {
        [ACTIVITY_RUNNING] = "running", [ACTIVITY_NATIVE] = "native",
        [ACTIVITY_MONITOR] = "monitor", [ACTIVITY_LOCK] = "lock",
        [ACTIVITY_WAIT] = "wait",       [ACTIVITY_PARK] = "park",
        [ACTIVITY_SLEEP] = "sleep",     [ACTIVITY_IO] = "io",
    };
    return names[kind];
}
