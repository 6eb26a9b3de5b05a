#include "reports/verdict/neighbours.h"

#include "reports/verdict/jvm_options.h"
#include "reports/verdict/refusals.h"

enum {
    NEIGHBOURS_EACH_WAY = 32,
    ORIGINALS_KEPT = 8,
    THREADS_COMPARED = 64,
    /* The end of the dump before, and the start of the Snap. */
    EVENTS_OF_LAST_DUMP = 2
};

#define NEIGHBOURLY_NS (NS_PER_SECOND * 60)

static bool is_memory_error(enum cause cause)
{
    return cause == CAUSE_HEAP_EXHAUSTED || cause == CAUSE_NATIVE_MEMORY_EXHAUSTED;
}

/* Between the times at which they were written. */
static int64_t time_apart(const struct incident *a, const struct incident *b)
{
    return a->time_ns < b->time_ns ? elapsed_ns(a->time_ns, b->time_ns)
                                   : elapsed_ns(b->time_ns, a->time_ns);
}

/* The nearest fault of the same JVM that its own files show; else null. */
static const struct inquiry *find_neighbour(const struct inquiry *inquiries, size_t count,
                                            size_t own)
{
    const struct incident *incident = inquiries[own].incident;
    const struct inquiry *nearest = NULL;
    int64_t nearest_ns = NEIGHBOURLY_NS;
    size_t first = own > NEIGHBOURS_EACH_WAY ? own - NEIGHBOURS_EACH_WAY : 0;
    for (size_t i = first; i < count && i <= own + NEIGHBOURS_EACH_WAY; i++) {
        const struct incident *other = inquiries[i].incident;
        const struct verdict *verdict = inquiries[i].verdict;
        int64_t apart_ns = time_apart(incident, other);
        if (other->life == incident->life && other->has_time && !other->time_is_local &&
            cause_is_fault(verdict->cause) && verdict->certainty == CERTAINTY_SHOWN &&
            apart_ns >= 0 && apart_ns < nearest_ns) {
            nearest = &inquiries[i];
            nearest_ns = apart_ns;
        }
    }
    return nearest;
}

/*
 * When memory runs out, several threads get the error, and each writes its own dumps. A Snap just
 * after another has lost the events that led to it.
 */
static bool fits_memory_error(const struct inquiry *inquiry)
{
    if (!inquiry->dumper)
        return false;
    const struct dumping *dumping = &inquiry->dumper->dumping;
    return (dumping->kinds & DUMP_HEAP) || (dumping->first.at.place <= EVENTS_OF_LAST_DUMP &&
                                            !has_option_with(inquiry->incident, "-Xdump", "snap"));
}

static void consult(const struct inquiry *inquiry, const struct inquiry *neighbour)
{
    struct verdict *verdict = inquiry->verdict;
    enum cause cause = neighbour->verdict->cause;
    const struct incident *other = neighbour->incident;
    const char *when =
        phrase(inquiry, "%s %s %s", spelled_duration(inquiry, time_apart(inquiry->incident, other)),
               other->time_ns <= inquiry->incident->time_ns ? "after" : "before",
               name_in_path(other->file));
    if (!is_memory_error(cause) || !fits_memory_error(inquiry)) {
        advise(inquiry, "See the same JVM's verdict of %s too: this %s was written %s.",
               cause_name(cause), dump_word(inquiry->incident), when);
        return;
    }
    const char *memory = cause == CAUSE_HEAP_EXHAUSTED ? "the Java heap" : "native memory";
    verdict->cause = cause;
    verdict->certainty = CERTAINTY_LIKELY;
    verdict->text = NULL;
    set_headline(inquiry, "probably another OutOfMemoryError");
    tell(inquiry,
         "%s wrote this %s %s, which shows that %s had run out, so it probably got an "
         "OutOfMemoryError too. The %s lacks its own reason; the javacore of the same dump would "
         "settle it.",
         the_thread(inquiry, true), dump_word(inquiry->incident), when, memory,
         dump_word(inquiry->incident));
    size_t cited = verdict->evidence.count;
    if (cause == CAUSE_HEAP_EXHAUSTED && neighbour->javacore)
        cite_refusals(inquiry, neighbour->javacore);
    if (verdict->evidence.count == cited && neighbour->verdict->evidence.count > 0)
        *VECTOR_PUSH(verdict->evidence) = neighbour->verdict->evidence.items[0];
}

void consult_neighbours(const struct inquiry *inquiries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct inquiry *inquiry = &inquiries[i];
        const struct incident *incident = inquiry->incident;
        if (inquiry->verdict->cause != CAUSE_UNKNOWN || !incident->life->is_jvm ||
            !incident->is_snap || incident->javacore || !incident->has_time || inquiry->story->exit)
            continue;
        const struct inquiry *neighbour = find_neighbour(inquiries, count, i);
        if (neighbour)
            consult(inquiry, neighbour);
    }
}

static bool has_thread(const struct verdict *verdict, const char *name)
{
    for (size_t i = 0; i < verdict->threads.count; i++) {
        if (strcmp(verdict->threads.items[i], name) == 0)
            return true;
    }
    return false;
}

/* A javacore may list a cycle from any of its threads on. The limit keeps the time linear. */
static bool have_same_threads(const struct verdict *a, const struct verdict *b)
{
    for (size_t i = 0; i < a->threads.count && i < THREADS_COMPARED; i++) {
        if (!has_thread(b, a->threads.items[i]))
            return false;
    }
    return a->threads.count == b->threads.count;
}

/* The headline tells the kinds of one cause apart. */
static bool recurs(const struct verdict *first, const struct verdict *verdict)
{
    if (first->cause != verdict->cause || first->certainty < verdict->certainty)
        return false;
    bool has_same_headline = strcmp(first->headline, verdict->headline) == 0;
    if (verdict->cause == CAUSE_DEADLOCK)
        return has_same_headline && have_same_threads(first, verdict);
    return is_memory_error(verdict->cause) && has_same_headline;
}

/* The last few faults of one JVM that repeat no other, since faults of two kinds can alternate. */
struct originals {
    const struct verdict *items[ORIGINALS_KEPT];
    size_t count; /* ever */
};

static const struct verdict *find_original(const struct originals *originals,
                                           const struct verdict *verdict)
{
    for (size_t i = 0; i < originals->count && i < ORIGINALS_KEPT; i++) {
        if (recurs(originals->items[i], verdict))
            return originals->items[i];
    }
    return NULL;
}

void mark_recurrences(struct section *section, const struct scene *scene)
{
    struct originals *by_life = allocate(scene->incidents.lives.count + 1, sizeof *by_life);
    for (size_t i = 0; i < section->verdicts.count; i++) {
        struct verdict *verdict = &section->verdicts.items[i];
        struct originals *originals = &by_life[verdict->incident->life->index];
        verdict->recurrence_of = find_original(originals, verdict);
        if (!verdict->recurrence_of && cause_is_fault(verdict->cause))
            originals->items[originals->count++ % ORIGINALS_KEPT] = verdict;
    }
    free(by_life);
}
