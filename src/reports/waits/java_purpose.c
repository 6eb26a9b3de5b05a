#include "reports/waits/java_purpose.h"

#include "reports/waits/java_stacks.h"

/* In frames outside the class library. A deep stack shows work, but a shallow one shows nothing. */
enum {
    REQUEST_DEPTH = 10,
    FETCH_DEPTH = 3 /* from a loop to its queue, or within the queue */
};

static const char *const fetching_task[] = {"ThreadPoolExecutor.getTask", "WaitStrategy.waitFor",
                                            NULL};
static const char *const taking_from_queue[] = {".take",    ".poll",     "Queue.remove",
                                                ".dequeue", ".getTask",  ".getNext",
                                                "ForWork",  "awaitWork", NULL};
static const char *const borrowing[] = {
    ".borrow",   ".getConnection", ".leaseConnection", ".checkout",
    ".checkOut", "Pool.acquire",   ".getPoolEntry",    NULL};
static const char *const awaiting_reply[] = {
    "sun/net/www/",  "/HttpClientImpl.send", "HttpClient.execute", "Statement.execute",
    ".executeQuery", ".executeUpdate",       ".executeBatch",      NULL};
static const char *const serving[] = {"Servlet.service", ".doFilter", ".<clinit>", NULL};
static const char *const awaiting_room[] = {"Queue.put", "Deque.put", "Sequencer.next", NULL};
static const char *const awaiting_result[] = {
    "FutureTask.get", "Future.get", "Future.join", "ForkJoinTask.get", "ForkJoinTask.join", NULL};
static const char *const awaiting_end[] = {"/Thread.join", "Termination", "Shutdown", "Stop", NULL};
static const char *const database_drivers[] = {"jdbc", "Jdbc", "sql/", NULL};
static const char *const running_task[] = {"ThreadPoolExecutor.runWorker", "/ForkJoinTask.doExec",
                                           "/FutureTask.run", NULL};
static const char *const pool_classes[] = {"Worker", "Pool", NULL};
static const char *const locking[] = {"/Unsafe.park", "java/util/concurrent/locks/", NULL};

static bool is_under(const struct java_thread *thread, const char *const *parts)
{
    return calls_any(thread, thread->frames.count, parts);
}

/* Where a thread or a task begins, which is where one that never ends has its loop. */
static bool is_entry(const char *method)
{
    struct slice name = slice_of(method);
    return slice_ends_with(name, ".run") || slice_ends_with(name, ".call") ||
           slice_ends_with(name, ".main") || slice_contains(name, ".lambda$");
}

static bool is_main_thread(const struct java_thread *thread)
{
    return slice_ends_with(slice_of(method_at(thread, thread->frames.count - 1)), ".main");
}

static size_t depth_of(const struct java_thread *thread)
{
    size_t depth = 0;
    for (size_t i = 0; i < thread->frames.count; i++)
        depth += !is_in_library(method_at(thread, i));
    return depth;
}

/* The innermost one from `first` outwards, or else the outermost frame. */
static size_t find_entry(const struct java_thread *thread, size_t first)
{
    while (first + 1 < thread->frames.count && !is_entry(method_at(thread, first)))
        first++;
    return first;
}

/* Of an executor, or of a pool that the program made itself. */
static bool is_in_task(const struct java_thread *thread, size_t site)
{
    for (size_t i = find_entry(thread, site) + 1; i < thread->frames.count; i++) {
        if (has_any(method_at(thread, i), pool_classes))
            return true;
    }
    return is_under(thread, running_task);
}

/* The JVM waits for that itself, so the innermost frame is the one that needs the class. */
static bool awaits_class(const struct java_thread *thread, struct activity activity)
{
    static const char *const initialising[] = {"J9VMInternals.initialize", NULL};
    bool calls_wait = thread->frames.items[0].is_native || strstr(method_at(thread, 0), ".wait");
    return activity.kind == ACTIVITY_WAIT &&
           (!calls_wait || is_under(thread, initialising) ||
            slice_contains(slice_of(thread->wait.object), "ClassInitializationLock"));
}

static bool shows_work(const struct java_thread *thread, size_t site)
{
    return is_under(thread, borrowing) || is_under(thread, awaiting_reply) ||
           is_under(thread, serving) || calls_any(thread, site + 1, awaiting_room);
}

/* A thread may read to get a reply, or to get its next request. */
static enum purpose purpose_of_io(const struct java_thread *thread, size_t site)
{
    if (is_listening(thread))
        return PURPOSE_FETCHING;
    if (is_sending(thread) || is_under(thread, database_drivers) ||
        depth_of(thread) >= REQUEST_DEPTH)
        return PURPOSE_BUSY;
    if (is_main_thread(thread))
        return is_in_socket(thread) ? PURPOSE_BUSY : PURPOSE_UNCLEAR;
    return !is_entry(method_at(thread, site)) && is_in_task(thread, site) ? PURPOSE_BUSY
                                                                          : PURPOSE_UNCLEAR;
}

/* Far from a loop, a queue may as well hold connections or replies. */
static enum purpose purpose_of_taking(const struct java_thread *thread, size_t site)
{
    size_t taker = site;
    for (size_t i = site; i < site + FETCH_DEPTH && i + 1 < thread->frames.count; i++) {
        if (has_any(method_at(thread, i), taking_from_queue))
            taker = i + 1;
    }
    if (depth_of(thread) >= REQUEST_DEPTH && !is_main_thread(thread))
        return PURPOSE_BUSY;
    return find_entry(thread, taker) - taker < FETCH_DEPTH ? PURPOSE_FETCHING : PURPOSE_UNCLEAR;
}

static enum purpose purpose_of_wait(const struct java_thread *thread, struct activity activity)
{
    size_t site = activity.site;
    bool sleeps = activity.kind == ACTIVITY_SLEEP;
    if (!sleeps && calls_any(thread, site + FETCH_DEPTH, taking_from_queue))
        return purpose_of_taking(thread, site);
    if (calls_any(thread, site, awaiting_result))
        return is_main_thread(thread) ? PURPOSE_UNCLEAR : PURPOSE_BUSY;
    bool is_in_loop = is_entry(method_at(thread, site));
    /* A server's first thread waits for the end, however deep in its launcher. */
    if (is_main_thread(thread))
        return is_in_loop || calls_any(thread, site + 1, awaiting_end) ? PURPOSE_RESTING
                                                                       : PURPOSE_UNCLEAR;
    if (depth_of(thread) >= REQUEST_DEPTH || (!sleeps && is_under(thread, running_task)))
        return PURPOSE_BUSY;
    if (is_in_loop)
        return sleeps || activity.kind == ACTIVITY_WAIT ? PURPOSE_RESTING : PURPOSE_UNCLEAR;
    return !sleeps && is_in_task(thread, site) ? PURPOSE_BUSY : PURPOSE_UNCLEAR;
}

static enum purpose own_purpose(const struct java_thread *thread)
{
    struct activity activity = activity_of(thread);
    if (activity.kind == ACTIVITY_UNKNOWN)
        return PURPOSE_UNKNOWN;
    if (is_blocked(activity) || awaits_class(thread, activity))
        return PURPOSE_BUSY;
    if (is_under(thread, fetching_task))
        return PURPOSE_FETCHING;
    if (activity.kind == ACTIVITY_RUNNING)
        return PURPOSE_BUSY;
    if (depth_of(thread) == 0)
        return is_listening(thread) ? PURPOSE_FETCHING : PURPOSE_RESTING;
    if (activity.kind == ACTIVITY_NATIVE || shows_work(thread, activity.site))
        return PURPOSE_BUSY;
    return activity.kind == ACTIVITY_IO ? purpose_of_io(thread, activity.site)
                                        : purpose_of_wait(thread, activity);
}

static bool is_in_method(const struct java_thread *thread, const char *method)
{
    for (size_t i = 0; i < thread->frames.count; i++) {
        if (strcmp(method_at(thread, i), method) == 0)
            return true;
    }
    return false;
}

/* Acceptors and consumers often share a lock: one waits for work, and the rest to do the same. */
static bool awaits_turn(const struct java_thread *thread, const struct java_thread *owner)
{
    size_t locker = 0;
    while (locker + 1 < thread->frames.count && has_any(method_at(thread, locker), locking))
        locker++;
    size_t site = find_site(thread);
    return own_purpose(owner) == PURPOSE_FETCHING && !shows_work(thread, site) &&
           is_in_method(owner, method_at(thread, locker)) &&
           is_in_method(owner, method_at(thread, site > locker ? site : locker));
}

enum purpose purpose_of(const struct javacore *javacore, const struct java_thread *thread)
{
    const struct java_thread *owner = javacore_thread(javacore, thread->wait.owner_id);
    if (owner && is_blocked(activity_of(thread)) && awaits_turn(thread, owner))
        return PURPOSE_RESTING;
    return own_purpose(thread);
}
