/* The cycles of locks that a javacore lists. */
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"

enum {
    LINKS_IN_TEXT = 4
};

static bool waits_with_timeout(const struct java_thread *thread)
{
    const size_t frames_of_waiting = 8;
    for (size_t i = 0; thread && i < thread->frames.count && i < frames_of_waiting; i++) {
        struct slice method = slice_of(thread->frames.items[i].method);
        if (slice_ends_with(method, "LockSupport.parkNanos") ||
            (slice_starts_with(method, "java/util/concurrent/") &&
             slice_ends_with(method, ".tryLock")))
            return true;
    }
    return false;
}

static bool may_clear_itself(const struct javacore *javacore, const struct java_cycle *cycle)
{
    for (size_t i = 0; i < cycle->links.count; i++) {
        if (waits_with_timeout(javacore_thread(javacore, cycle->links.items[i].id)))
            return true;
    }
    return false;
}

enum certainty certainty_of_deadlock(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    for (size_t i = 0; i < javacore->cycles.count; i++) {
        if (!may_clear_itself(javacore, &javacore->cycles.items[i]))
            return CERTAINTY_SHOWN;
    }
    return javacore->cycles.count > 0 ? CERTAINTY_LIKELY : CERTAINTY_NONE;
}

static const char *name_of(const struct cycle_link *link)
{
    return link->name ? link->name : "";
}

static void cite_cycle(const struct inquiry *inquiry, const struct java_cycle *cycle)
{
    cite_line(inquiry, cycle->line, "Deadlock detected");
    for (size_t i = 0; i < cycle->links.count; i++) {
        const struct cycle_link *link = &cycle->links.items[i];
        const struct cycle_link *owner = &cycle->links.items[(i + 1) % cycle->links.count];
        bool has_owner = cycle->is_whole || i + 1 < cycle->links.count;
        *VECTOR_PUSH(inquiry->verdict->threads) = name_of(link);
        cite_line(inquiry, link->line, "\"%s\" waits%s for %s%s", name_of(link),
                  java_place(inquiry, javacore_thread(inquiry->javacore, link->id)),
                  link->lock ? link->lock : "a lock",
                  has_owner ? phrase(inquiry, ", which \"%s\" holds", name_of(owner)) : "");
    }
}

static void tell_cycle(const struct inquiry *inquiry, const struct java_cycle *cycle)
{
    size_t count = cycle->links.count;
    size_t named = count > LINKS_IN_TEXT ? LINKS_IN_TEXT : count;
    tell(inquiry, "Threads");
    for (size_t i = 0; i < named; i++)
        tell(inquiry, "%s \"%s\"", i == 0 ? "" : (i + 1 == count && cycle->is_whole ? " and" : ","),
             name_of(&cycle->links.items[i]));
    if (!cycle->is_whole)
        tell(inquiry, "%s that the javacore stops before naming", named ? " and any" : "");
    else if (named < count)
        tell(inquiry, " and %zu more", count - named);
    tell(inquiry, " are deadlocked: each waits for a lock that %s holds",
         count == 2 && cycle->is_whole ? "the other" : "the next");
}

void describe_deadlock(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    for (size_t i = 0; i < javacore->cycles.count; i++)
        cite_cycle(inquiry, &javacore->cycles.items[i]);
    const struct java_cycle *first = &javacore->cycles.items[0];
    if (first->links.count > 0) {
        const struct cycle_link *link = &first->links.items[0];
        const struct java_thread *thread = javacore_thread(javacore, link->id);
        blame_java_thread(inquiry, &(struct java_thread){.name = link->name, .id = link->id});
        if (thread)
            add_java_frames(inquiry, thread);
    }
    tell_cycle(inquiry, first);
    size_t others = javacore->cycles.count - 1;
    if (others > 0)
        tell(inquiry, ", and there %s %zu more such cycle%s", others == 1 ? "is" : "are", others,
             others == 1 ? "" : "s");
    tell(inquiry, ".");
    if (first->is_whole)
        set_headline(inquiry, "%zu threads in %s", inquiry->verdict->threads.count,
                     others > 0 ? "cycles" : "a cycle");
    else
        set_headline(inquiry, "threads in a cycle");
    if (inquiry->verdict->certainty == CERTAINTY_LIKELY) {
        tell(inquiry, " One of them waits with a timeout, so the cycle may clear itself; another "
                      "javacore would settle it.");
        advise(inquiry, "Take another javacore after 30 seconds, with kill -3.");
    } else {
        advise(inquiry, "These threads will not move again, so restart the JVM.");
    }
    advise(inquiry, "Make the code take these locks in one order. 'tdftrace report waits' lists "
                    "the threads that queue behind them.");
}
