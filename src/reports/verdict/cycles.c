#include "reports/verdict/cycles.h"

enum {
    FRAMES_OF_WAITING = 8,
    /* These keep the time linear. */
    CYCLES_FOLLOWED = 16,
    JAVACORES_EACH_WAY = 100
};

/* Longer than the usual timeouts of a lock. */
#define LASTING_NS (NS_PER_SECOND * 30)

/* Entering a monitor has no timeout, and Object.wait must enter again when its own is over. */
static enum cycle_waits wait_of_link(const struct javacore *javacore, const struct cycle_link *link)
{
    const struct java_thread *thread = javacore_thread(javacore, link->id);
    size_t count = thread ? thread->frames.count : 0;
    for (size_t i = 0; i < count && i < FRAMES_OF_WAITING; i++) {
        struct slice method = slice_of(thread->frames.items[i].method);
        if (slice_ends_with(method, "LockSupport.parkNanos") ||
            slice_ends_with(method, "LockSupport.parkUntil") ||
            (slice_starts_with(method, "java/util/concurrent/") &&
             slice_ends_with(method, ".tryLock")))
            return WAITS_TIMED;
    }
    bool has_stack = count >= FRAMES_OF_WAITING || (count > 0 && !thread->is_cut);
    return link->is_monitor || has_stack ? WAITS_ENDLESS : WAITS_UNSEEN;
}

static enum cycle_waits waits_of(const struct javacore *javacore, const struct java_cycle *cycle)
{
    enum cycle_waits waits = cycle->is_whole ? WAITS_ENDLESS : WAITS_UNSEEN;
    for (size_t i = 0; i < cycle->links.count; i++) {
        enum cycle_waits wait = wait_of_link(javacore, &cycle->links.items[i]);
        if (wait == WAITS_TIMED)
            return WAITS_TIMED;
        waits = wait == WAITS_UNSEEN ? wait : waits;
    }
    return waits;
}

/* By its threads, which may be listed from any of them on. The collector moves the locks. */
static bool is_same_cycle(const struct java_cycle *a, const struct java_cycle *b)
{
    size_t count = a->links.count;
    if (!a->is_whole || !b->is_whole || b->links.count != count)
        return false;
    size_t shift = 0;
    while (shift < count && b->links.items[shift].id != a->links.items[0].id)
        shift++;
    for (size_t i = 0; i < count; i++) {
        if (a->links.items[i].id != b->links.items[(i + shift) % count].id)
            return false;
    }
    return true;
}

static const struct java_cycle *find_cycle(const struct javacore *javacore,
                                           const struct java_cycle *cycle)
{
    for (size_t i = 0; i < javacore->cycles.count; i++) {
        if (is_same_cycle(cycle, &javacore->cycles.items[i]))
            return &javacore->cycles.items[i];
    }
    return NULL;
}

static int64_t time_apart(const struct javacore *a, const struct javacore *b)
{
    int64_t apart_ns = a->steady_ns != 0 && b->steady_ns != 0
                           ? elapsed_ns(a->steady_ns, b->steady_ns)
                           : elapsed_ns(a->local_ns, b->local_ns);
    bool has_times = a->local_ns != 0 && b->local_ns != 0;
    return has_times && apart_ns != INT64_MIN ? llabs(apart_ns) : 0;
}

/* Goes from the life's javacore `own` in one direction, for as long as the cycle is there. */
static const struct javacore *walk(struct cycle_course *course, const struct life *life, size_t own,
                                   const struct java_cycle *cycle, bool is_forward)
{
    const struct javacore *start = life->javacores.items[own];
    const struct javacore *end = start;
    size_t steps = is_forward ? life->javacores.count - 1 - own : own;
    for (size_t step = 1; step <= steps && step <= JAVACORES_EACH_WAY; step++) {
        const struct javacore *other = life->javacores.items[is_forward ? own + step : own - step];
        const struct java_cycle *same = find_cycle(other, cycle);
        if (!same && other->has_all_locks && !other->threads_ran_on) {
            course->gone_by = is_forward ? other : course->gone_by;
            break;
        }
        if (!same)
            continue;
        end = other;
        course->sightings++;
        if (course->waits == WAITS_UNSEEN)
            course->waits = waits_of(other, same);
        if (!course->farthest || time_apart(start, other) > time_apart(start, course->farthest)) {
            course->farthest = other;
            course->farthest_line = same->line;
        }
    }
    return end;
}

struct cycle_course follow_cycle(const struct incident *incident, size_t index)
{
    const struct life *life = incident->life;
    const struct java_cycle *cycle = &incident->javacore->cycles.items[index];
    struct cycle_course course = {.waits = waits_of(incident->javacore, cycle), .sightings = 1};
    bool is_followed = cycle->is_whole && index < CYCLES_FOLLOWED;
    for (size_t own = 0; is_followed && own < life->javacores.count; own++) {
        if (life->javacores.items[own] != incident->javacore)
            continue;
        const struct javacore *first = walk(&course, life, own, cycle, false);
        course.length_ns = time_apart(first, walk(&course, life, own, cycle, true));
    }
    if (course.waits == WAITS_ENDLESS)
        course.fate = CYCLE_ENDLESS;
    else if (course.length_ns >= LASTING_NS)
        course.fate = CYCLE_LASTED;
    else
        course.fate = course.gone_by ? CYCLE_CLEARED : CYCLE_MAY_CLEAR;
    return course;
}
