#include "reports/gc/findings.h"

#include "reports/gc/heap_trend.h"
#include "reports/gc/words.h"

/* Threads normally stop within a millisecond or so. */
#define LONG_WAIT_NS (100 * (double)NS_PER_MS)

enum {
    /* After these, only the last is told. */
    FIRST_EXHAUSTIONS_TOLD = 3
};

struct subject {
    struct section *section;
    const struct scene *scene;
    const struct gc_history *history;
};

/* With several JVMs, a finding says which one it is about. */
static void tell(const struct subject *subject, struct gc_place place, int importance,
                 const char *text)
{
    const struct scene *scene = subject->scene;
    if (scene->incidents.lives.count > 1)
        add_finding(subject->section, importance, "%s: %s", scene->model->files.items[place.file],
                    text);
    else
        add_finding(subject->section, importance, "%s", text);
}

/* A verdict may have it in the middle of a sentence, without the capital. */
static bool is_in_a_verdict(const struct scene *scene, const char *text)
{
    for (size_t i = 0; scene->verdicts && i < scene->verdicts->verdicts.count; i++) {
        if (slice_contains(slice_of(scene->verdicts->verdicts.items[i].text), text + 1))
            return true;
    }
    return false;
}

static const char *failure_text(const struct subject *subject, const struct exhaustion *exhaustion,
                                const char *moment)
{
    struct section *section = subject->section;
    const char *opening = moment ? sentence(section, "At %s an", moment) : "An";
    if (!exhaustion->refusal)
        return sentence(section, "%s allocation was due to be refused, for excessive GC.", opening);
    return sentence(section, "%s %s; an OutOfMemoryError normally follows.", opening,
                    spelled_refusal(section, exhaustion->refusal));
}

/* A failure and its cause are one finding, so that no figure can be taken for another failure's. */
static struct heap_trend tell_exhaustion(const struct subject *subject,
                                         const struct exhaustion *exhaustion, bool is_only)
{
    struct section *section = subject->section;
    const struct scene *scene = subject->scene;
    bool is_local = subject->history->has_local_times && exhaustion->is_placed;
    const char *moment =
        is_only ? NULL : spelled_moment(section, exhaustion->start.time_ns, is_local);
    struct heap_trend trend = heap_trend_of(section, scene->model, subject->history, exhaustion);
    const char *text = failure_text(subject, exhaustion, moment);
    if (trend.text && !is_in_a_verdict(scene, trend.text))
        text = sentence(section, "%s %s", text, trend.text);
    tell(subject, exhaustion->start, FATAL, text);
    if (trend.why_unknown && scene->incidents.lives.count == 1)
        add_note(section, "%s%s", moment ? sentence(section, "The failure at %s: ", moment) : "",
                 trend.why_unknown);
    return trend;
}

static void judge_failures_and_growth(const struct subject *subject)
{
    const struct gc_history *history = subject->history;
    exhaustion_list all = exhaustions_of(history);
    bool has_told_growth = false;
    for (size_t i = 0; i < all.count; i++) {
        if (i >= FIRST_EXHAUSTIONS_TOLD && i + 1 < all.count)
            continue;
        struct heap_trend trend = tell_exhaustion(subject, &all.items[i], all.count == 1);
        has_told_growth |= trend.tells_of_growth;
    }
    if (all.count > FIRST_EXHAUSTIONS_TOLD + 1)
        tell(subject, all.items[0].start, FATAL,
             sentence(subject->section,
                      "The heap ran out %zu times in all; those are the first %d and the last.",
                      all.count, FIRST_EXHAUSTIONS_TOLD));
    free(all.items);
    if (has_told_growth)
        return;
    struct heap_trend trend = ongoing_heap_trend(subject->section, subject->scene->model, history);
    if (trend.text)
        tell(subject, history->pauses.items[history->pauses.count - 1].start, WORRYING + 10,
             trend.text);
}

static const char *spelled_fullness(struct section *section, struct heap heap)
{
    return sentence(section, "%.0f%% full: %s of %s", 100 * heap.used / heap.total,
                    spelled_size(section, heap.used), spelled_size(section, heap.total));
}

static void judge_fullness(const struct subject *subject)
{
    const struct gc_history *history = subject->history;
    const struct gc_pause *last = &history->pauses.items[history->pauses.count - 1];
    while (last > history->pauses.items && !last->kinds)
        last--;
    /* Any other collection leaves garbage behind, and a heap that can still grow is not full. */
    bool is_thorough = (last->kinds & GC_GLOBAL) && last->cause != GC_QUANTUM;
    struct heap heap = last->after;
    if (is_thorough && heap.used > STILL_FULL * fmax(heap.total, history->heap_limit))
        tell(subject, last->start, WORRYING + 5,
             sentence(subject->section, "After the last collection the heap was still %s.",
                      spelled_fullness(subject->section, heap)));
}

/* A wait can span the pause of a thread that was first to stop the world, which is counted. */
static double own_wait_ns(const gc_pause_list *pauses, size_t index)
{
    const struct gc_pause *pause = &pauses->items[index];
    if (index == 0 || isnan(pause->wait_ns))
        return pause->wait_ns;
    int64_t since_ns = elapsed_ns(gc_pause_period(pause - 1).to_ns, pause->start.steady_ns);
    return fmin(pause->wait_ns, (double)since_ns);
}

static void judge_waits(const struct subject *subject)
{
    struct section *section = subject->section;
    const gc_pause_list *pauses = &subject->history->pauses;
    size_t count = 0;
    double total_ns = 0;
    double longest_ns = 0;
    for (size_t i = 0; i < pauses->count; i++) {
        double wait_ns = own_wait_ns(pauses, i);
        if (wait_ns >= LONG_WAIT_NS) {
            count++;
            total_ns += wait_ns;
            longest_ns = fmax(longest_ns, wait_ns);
        }
    }
    if (count == 0)
        return;
    const char *total = spelled(section, UNIT_DURATION, total_ns);
    const char *figures =
        count == 1 ? sentence(section, "one pause the collector waited %s", total)
                   : sentence(section, "%zu pauses the collector waited %s in all, and up to %s,",
                              count, total, spelled(section, UNIT_DURATION, longest_ns));
    tell(subject, pauses->items[0].start,
         longest_ns > (double)NS_PER_SECOND ? WORRYING : NOTABLE + 2,
         sentence(section,
                  "Before %s to stop the world: a thread was slow to stop, or another had "
                  "exclusive access. The pause times and the share leave this out.",
                  figures));
}

static void tell_listed(const struct subject *subject, const listed_refusal_list *listed)
{
    struct section *section = subject->section;
    const struct listed_refusal *last = &listed->items[listed->count - 1];
    struct gc_place place = last->refusal.place;
    const char *time_of_day = strchr(spelled_moment(section, place.time_ns, false), ' ') + 1;
    const char *heap = last->heap.used >= 0 && last->heap.total > 0
                           ? sentence(section, " The collection before it left the heap %s.",
                                      spelled_fullness(section, last->heap))
                           : "";
    add_finding(section, FATAL, "The GC history in %s (line %u) shows that at %s an %s%s.%s",
                subject->scene->model->files.items[place.file], place.line, time_of_day,
                spelled_refusal(section, &last->refusal),
                listed->count > 1 ? sentence(section, ", the last of %zu", listed->count) : "",
                heap);
}

void add_jvm_findings(struct section *section, const struct scene *scene,
                      const struct gc_history *history, const listed_refusal_list *listed)
{
    const struct subject subject = {section, scene, history};
    judge_failures_and_growth(&subject);
    if (listed->count > 0)
        tell_listed(&subject, listed);
    if (history->pauses.count > 0) {
        judge_fullness(&subject);
        judge_waits(&subject);
    }
}
