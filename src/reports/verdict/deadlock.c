/* The cycles of locks that a javacore lists. */
#include "reports/verdict/cycles.h"
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"

enum {
    LINKS_IN_TEXT = 4
};

static enum certainty certainty_of_fate(enum cycle_fate fate)
{
    if (fate == CYCLE_CLEARED)
        return CERTAINTY_NONE;
    return fate == CYCLE_MAY_CLEAR ? CERTAINTY_LIKELY : CERTAINTY_SHOWN;
}

/* The index of the first of those that weigh most. The javacore has one at least. */
static size_t gravest_cycle(const struct incident *incident)
{
    size_t gravest = 0;
    enum cycle_fate worst = CYCLE_CLEARED;
    for (size_t i = 0; i < incident->javacore->cycles.count; i++) {
        enum cycle_fate fate = follow_cycle(incident, i).fate;
        if (fate > worst) {
            gravest = i;
            worst = fate;
        }
    }
    return gravest;
}

enum certainty certainty_of_deadlock(const struct inquiry *inquiry)
{
    if (inquiry->javacore->cycles.count == 0)
        return CERTAINTY_NONE;
    return certainty_of_fate(
        follow_cycle(inquiry->incident, gravest_cycle(inquiry->incident)).fate);
}

static const char *file_of(const struct inquiry *inquiry, const struct javacore *javacore)
{
    return inquiry->scene->model->files.items[javacore->file];
}

static const char *remark_on(const struct inquiry *inquiry, const struct cycle_course *course)
{
    if (course->gone_by)
        return phrase(inquiry, ", which is gone in %s",
                      name_in_path(file_of(inquiry, course->gone_by)));
    if (course->waits == WAITS_ENDLESS)
        return "";
    return course->waits == WAITS_TIMED ? ", in which a thread waits with a timeout"
                                        : ", in which a wait may have a timeout";
}

static const char *name_of(const struct cycle_link *link)
{
    return link->name ? link->name : "";
}

static void cite_cycle(const struct inquiry *inquiry, const struct java_cycle *cycle,
                       const struct cycle_course *course)
{
    cite_line(inquiry, cycle->line, "The JVM found a cycle of locks%s", remark_on(inquiry, course));
    for (size_t i = 0; i < cycle->links.count; i++) {
        const struct cycle_link *link = &cycle->links.items[i];
        const struct cycle_link *owner = &cycle->links.items[(i + 1) % cycle->links.count];
        bool has_owner = cycle->is_whole || i + 1 < cycle->links.count;
        cite_line(inquiry, link->line, "\"%s\" waits%s for %s%s", name_of(link),
                  java_place(inquiry, javacore_thread(inquiry->javacore, link->id)),
                  link->lock ? link->lock : "a lock",
                  has_owner ? phrase(inquiry, ", which \"%s\" holds", name_of(owner)) : "");
    }
    if (course->farthest && course->fate == CYCLE_LASTED)
        *VECTOR_PUSH(inquiry->verdict->evidence) = (struct evidence){
            .file = file_of(inquiry, course->farthest),
            .line = course->farthest_line,
            .text = "The same threads are in a cycle here too",
        };
}

static void blame_cycle(const struct inquiry *inquiry, const struct java_cycle *cycle,
                        const struct cycle_course *course)
{
    cite_cycle(inquiry, cycle, course);
    for (size_t i = 0; i < cycle->links.count; i++)
        *VECTOR_PUSH(inquiry->verdict->threads) = name_of(&cycle->links.items[i]);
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

static void tell_course(const struct inquiry *inquiry, const struct cycle_course *course)
{
    bool is_timed = course->waits == WAITS_TIMED;
    if (course->fate == CYCLE_MAY_CLEAR && is_timed)
        tell(inquiry,
             " One of them waits with a timeout, so the cycle may clear itself; a javacore "
             "30 seconds later would settle it.");
    else if (course->fate == CYCLE_MAY_CLEAR)
        tell(inquiry, " The javacore lacks the stacks that would show a wait with a timeout, which "
                      "can clear such a cycle; a whole one would settle it.");
    else if (course->fate == CYCLE_LASTED)
        tell(inquiry, " %s, but the cycle is in %zu javacores over %s%s.",
             is_timed ? "One of them waits with a timeout" : "A wait may have a timeout",
             course->sightings, spelled_duration(inquiry, course->length_ns),
             course->gone_by ? " before it clears" : "");
    else if (course->gone_by)
        tell(inquiry, " A later javacore no longer has the cycle, as after an interrupt.");
}

static void advise_on_course(const struct inquiry *inquiry, const struct cycle_course *course)
{
    if (course->fate == CYCLE_MAY_CLEAR)
        advise(inquiry, "Take another javacore after 30 seconds, with kill -3.");
    else if (course->fate == CYCLE_LASTED && !course->gone_by)
        advise(inquiry, "Either the timeout is long, or the threads try again and meet again. "
                        "Restart the JVM if you cannot wait.");
    else if (!course->gone_by)
        advise(inquiry, "These threads will not move again, so restart the JVM.");
    advise(inquiry, "Make the code take these locks in one order. 'tdftrace report waits' lists "
                    "the threads that queue behind them.");
}

/* Those less certain than the verdict are only evidence. Returns how many others are as certain. */
static size_t add_other_cycles(const struct inquiry *inquiry, size_t gravest)
{
    const struct javacore *javacore = inquiry->javacore;
    size_t peers = 0;
    for (size_t i = 0; i < javacore->cycles.count; i++) {
        if (i == gravest)
            continue;
        struct cycle_course course = follow_cycle(inquiry->incident, i);
        bool is_peer = certainty_of_fate(course.fate) == inquiry->verdict->certainty;
        (is_peer ? blame_cycle : cite_cycle)(inquiry, &javacore->cycles.items[i], &course);
        peers += is_peer;
    }
    return peers;
}

void describe_deadlock(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    size_t gravest = gravest_cycle(inquiry->incident);
    const struct java_cycle *cycle = &javacore->cycles.items[gravest];
    struct cycle_course course = follow_cycle(inquiry->incident, gravest);
    blame_cycle(inquiry, cycle, &course);
    size_t peers = add_other_cycles(inquiry, gravest);
    size_t lesser = javacore->cycles.count - 1 - peers;
    if (cycle->links.count > 0) {
        const struct cycle_link *link = &cycle->links.items[0];
        const struct java_thread *thread = javacore_thread(javacore, link->id);
        blame_java_thread(inquiry, &(struct java_thread){.name = link->name, .id = link->id});
        if (thread)
            add_java_frames(inquiry, thread);
    }
    tell_cycle(inquiry, cycle);
    if (peers > 0)
        tell(inquiry, ", and there %s %zu more such cycle%s", peers == 1 ? "is" : "are", peers,
             peers == 1 ? "" : "s");
    if (lesser > 0)
        tell(inquiry, "; %zu other cycle%s may be only passing", lesser, lesser == 1 ? "" : "s");
    tell(inquiry, ".");
    tell_course(inquiry, &course);
    if (cycle->is_whole)
        set_headline(inquiry, "%zu threads in %s", inquiry->verdict->threads.count,
                     peers > 0 ? "cycles" : "a cycle");
    else
        set_headline(inquiry, "threads in a cycle");
    advise_on_course(inquiry, &course);
}

void mention_cycles(const struct inquiry *inquiry)
{
    if (inquiry->javacore->cycles.count == 0)
        return;
    size_t gravest = gravest_cycle(inquiry->incident);
    struct cycle_course course = follow_cycle(inquiry->incident, gravest);
    const struct java_cycle *cycle = &inquiry->javacore->cycles.items[gravest];
    if (certainty_of_fate(course.fate) != CERTAINTY_SHOWN) {
        cite_cycle(inquiry, cycle, &course);
        return;
    }
    cite_line(inquiry, cycle->line, "The JVM also found a deadlock");
    advise(inquiry, "There is a deadlock too: see 'tdftrace report waits'.");
}
