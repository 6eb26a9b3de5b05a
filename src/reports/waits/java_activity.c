#include "reports/waits/java_activity.h"

/* A loop that fetches work is a few calls deep. Serving a request takes many more. */
enum {
    REQUEST_DEPTH = 10
};

/* Lists end with null. Those of methods hold parts of "pkg/Class.method". */
static const char *const library_packages[] = {
    "java/",        "jdk/",          "sun/",           "com/sun/",       "openj9/",
    "com/ibm/oti/", "com/ibm/misc/", "com/ibm/tools/", "com/ibm/jsse2/", NULL};
static const char *const network_packages[] = {"java/net/", "sun/nio/ch/", NULL};
static const char *const lock_classes[] = {"java/util/concurrent/locks/Reentrant",
                                           "java/util/concurrent/locks/StampedLock", NULL};
static const char *const listening[] = {".accept", "Accept",     ".doSelect", ".epollWait",
                                        ".kevent", "EPoll.wait", NULL};
static const char *const sending[] = {".write",   "Write",   ".send", ".connect", "Connect0",
                                      "tConnect", ".lookup", ".sync", ".force",   NULL};
static const char *const receiving[] = {".read", "tRead", ".recv", ".receive", ".poll", NULL};
static const char *const awaiting_reply[] = {"sun/net/www/", "/HttpClientImpl.send", NULL};
static const char *const running_task[] = {"ThreadPoolExecutor.runWorker", "/ForkJoinTask.doExec",
                                           "/FutureTask.run", NULL};
static const char *const fetching_task[] = {"ThreadPoolExecutor.getTask", NULL};
static const char *const taking_from_queue[] = {".take", ".poll", "Queue.remove", NULL};

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !slice_starts_with(slice_of(text), *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static bool has_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

static const char *method_at(const struct java_thread *thread, size_t index)
{
    return thread->frames.items[index].method;
}

/* Among the innermost `count` frames. */
static bool calls_any(const struct java_thread *thread, size_t count, const char *const *parts)
{
    for (size_t i = 0; i < count; i++) {
        if (has_any(method_at(thread, i), parts))
            return true;
    }
    return false;
}

/* The native method that it is in, and the library's socket code that called that. */
static size_t count_io_frames(const struct java_thread *thread)
{
    size_t count = 1;
    while (count < thread->frames.count &&
           starts_with_any(method_at(thread, count), network_packages))
        count++;
    return count;
}

static bool is_listening(const struct java_thread *thread)
{
    return calls_any(thread, count_io_frames(thread), listening);
}

static bool is_sending(const struct java_thread *thread)
{
    return calls_any(thread, count_io_frames(thread), sending);
}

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

/* Unlike a queue's consumer, which may be a task too, but one that never ends. */
static bool waits_inside_task(const struct java_thread *thread, size_t site)
{
    return calls_any(thread, thread->frames.count, running_task) &&
           !calls_any(thread, site + 1, taking_from_queue);
}

/* `depth` counts the frames outside the class library. */
static bool is_busy(const struct java_thread *thread, struct activity activity, size_t depth)
{
    if (is_blocked(activity))
        return true;
    if (calls_any(thread, thread->frames.count, fetching_task))
        return false;
    if (activity.kind == ACTIVITY_RUNNING)
        return true;
    if (depth == 0)
        return false;
    if (activity.kind == ACTIVITY_NATIVE || calls_any(thread, activity.site, awaiting_reply))
        return true;
    if (activity.kind == ACTIVITY_IO)
        return !is_listening(thread) && (is_sending(thread) || depth >= REQUEST_DEPTH);
    /* A server's first thread waits for the end, however deep in its launcher. */
    if (slice_ends_with(slice_of(method_at(thread, thread->frames.count - 1)), ".main"))
        return false;
    return depth >= REQUEST_DEPTH ||
           (activity.kind != ACTIVITY_SLEEP && waits_inside_task(thread, activity.site));
}

struct activity activity_of(const struct java_thread *thread)
{
    if (thread->frames.count == 0 || thread->is_cut)
        return (struct activity){0};
    struct activity activity = {.kind = kind_of(thread)};
    size_t depth = 0;
    for (size_t i = thread->frames.count; i-- > 0;) {
        if (!starts_with_any(method_at(thread, i), library_packages)) {
            activity.site = i;
            depth++;
        }
    }
    activity.is_busy = is_busy(thread, activity, depth);
    return activity;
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
