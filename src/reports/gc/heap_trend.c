#include "reports/gc/heap_trend.h"

#include "reports/gc/growth.h"
#include "reports/gc/history.h"

/* Failures this close together are one exhaustion, as when the error itself finds no room. */
#define ONE_EXHAUSTION_NS (NS_PER_SECOND * 5)
/* From a failure to the end of its dumps, of which a heap dump and a core can take minutes. */
#define LONGEST_DUMPS_NS (NS_PER_SECOND * 30 * 60)
/* A part of a JVM's life that is shorter than this may show only the slope of a spike. */
#define LONG_ENOUGH_NS (NS_PER_SECOND * 10 * 60)

/* Shares of the heap's size. */
#define ALWAYS_HUGE 0.2
#define HUGE_IF_ROOMY 0.05
#define ROOMY 0.7

#define HOW_TO_LOG "-Xverbosegclog:gc.%%pid.%%seq.xml,5,10000 keeps hours of collections."

static struct evidence evidence_at(const struct model *model, struct gc_place place,
                                   const char *text)
{
    return (struct evidence){.file = model->files.items[place.file],
                             .time_ns = place.line ? 0 : place.time_ns,
                             .line = place.line,
                             .text = text};
}

/* A trace's failure cannot be placed among the pauses of logs that have no zone. */
static bool is_failure(const struct gc_history *history, const struct gc_incidental *incidental)
{
    return (incidental->what == GC_FAILED_TO_ALLOCATE || incidental->what == GC_GAVE_UP) &&
           (incidental->place.line != 0 || !history->has_local_times);
}

static bool is_huge(double wanted, double used, double size)
{
    return wanted >= ALWAYS_HUGE * size || (wanted >= HUGE_IF_ROOMY * size && used <= ROOMY * size);
}

static struct heap_trend huge_allocation(struct section *section, const struct model *model,
                                         const struct gc_incidental *failure, struct heap heap)
{
    const char *wanted = spelled(section, UNIT_BYTES, failure->amount);
    return (struct heap_trend){
        .kind = TREND_HUGE_ALLOCATION,
        .text = sentence(section, "One huge allocation asked for %s, of a heap of %s that held %s.",
                         wanted, spelled(section, UNIT_BYTES, heap.total),
                         spelled(section, UNIT_BYTES, heap.used)),
        .evidence =
            evidence_at(model, failure->place, sentence(section, "No room for %s", wanted))};
}

static int64_t time_between(const struct gc_pause *from, const struct gc_pause *to)
{
    return elapsed_ns(from->start.steady_ns, gc_pause_period(to).to_ns);
}

static bool shows_enough_of_life(const struct gc_history *history, const struct growth *growth)
{
    int64_t seen_ns = time_between(growth->first, growth->last);
    bool is_from_start = history->start_ns != 0 &&
                         elapsed_ns(history->start_ns, growth->first->start.steady_ns) <= seen_ns;
    return is_from_start || seen_ns >= LONG_ENOUGH_NS;
}

static struct heap_trend unknown_trend(struct section *section, const struct gc_history *history,
                                       const struct growth *growth)
{
    const char *question = "Whether the heap filled slowly or at once is not known";
    if (!growth->last)
        return (struct heap_trend){
            .why_unknown = sentence(
                section, "%s: the last collections are not on record. " HOW_TO_LOG, question)};
    const char *seen =
        spelled(section, UNIT_DURATION, (double)time_between(growth->first, growth->last));
    const char *from = spelled(section, UNIT_BYTES, growth->from_bytes);
    const char *to = spelled(section, UNIT_BYTES, growth->last->survived);
    if (shows_enough_of_life(history, growth) && growth->shape == GROWTH_UNEVEN)
        return (struct heap_trend){
            .why_unknown = sentence(section,
                                    "In %s the heap went from %s to %s after collections, neither "
                                    "steadily nor in one late spike.",
                                    seen, from, to)};
    return (struct heap_trend){
        .why_unknown =
            sentence(section,
                     "%s: the record covers %s and %s collection%s, with %s in use at "
                     "the least and %s at the end. " HOW_TO_LOG,
                     question, seen, spelled(section, UNIT_COUNT, (double)growth->collections),
                     growth->collections == 1 ? "" : "s", from, to)};
}

static struct heap_trend trend_of_growth(struct section *section, const struct model *model,
                                         const struct growth *growth)
{
    const struct gc_pause *last = growth->last;
    const char *from = spelled(section, UNIT_BYTES, growth->from_bytes);
    const char *to = spelled(section, UNIT_BYTES, last->survived);
    const char *took = spelled(section, UNIT_DURATION, (double)time_between(growth->from, last));
    struct heap_trend trend = {
        .evidence = evidence_at(model, last->start,
                                sentence(section, "After this pause the heap held %s of %s", to,
                                         spelled(section, UNIT_BYTES, last->after.total)))};
    if (growth->shape == GROWTH_STEADY) {
        trend.kind = TREND_STEADY_GROWTH;
        trend.text = sentence(section,
                              "What survived collections grew steadily, from %s to %s in %s, as it "
                              "does with a leak.",
                              from, to, took);
    } else {
        double level_ns = (double)time_between(growth->first, growth->from);
        trend.kind = TREND_SPIKE;
        trend.text = sentence(section,
                              "The heap filled in a spike: after %s, collections still brought it "
                              "down to %s, and %s later %s survived.",
                              spelled(section, UNIT_DURATION, level_ns), from, took, to);
    }
    return trend;
}

/* `failure` may be null. */
static struct heap_trend trend_until(struct section *section, const struct model *model,
                                     const struct gc_history *history,
                                     const struct gc_incidental *failure, int64_t end_ns)
{
    struct growth growth = growth_until(&history->pauses, end_ns);
    int64_t longest_lull_ns = failure ? ONE_EXHAUSTION_NS : LONGEST_DUMPS_NS;
    if (!growth.last || elapsed_ns(gc_pause_period(growth.last).to_ns, end_ns) > longest_lull_ns)
        return unknown_trend(section, history, &(struct growth){0});
    struct heap heap = {growth.last->survived, fmax(growth.last->after.total, history->heap_limit)};
    if (failure && heap.total > 0 && is_huge(failure->amount, heap.used, heap.total))
        return huge_allocation(section, model, failure, heap);
    bool is_steady = growth.shape == GROWTH_STEADY && shows_enough_of_life(history, &growth);
    if (is_steady || growth.shape == GROWTH_SUDDEN)
        return trend_of_growth(section, model, &growth);
    return unknown_trend(section, history, &growth);
}

/* The first of the last run of failures by that time; null if there is none. */
static const struct gc_incidental *failure_before(const struct gc_history *history, int64_t time_ns)
{
    const struct gc_incidental *found = NULL;
    for (size_t i = history->incidentals.count; i-- > 0;) {
        const struct gc_incidental *failure = &history->incidentals.items[i];
        if (!is_failure(history, failure) || failure->place.steady_ns > time_ns)
            continue;
        if (found &&
            elapsed_ns(failure->place.steady_ns, found->place.steady_ns) > ONE_EXHAUSTION_NS)
            break;
        found = failure;
    }
    return found;
}

struct heap_trend heap_trend_before(struct section *section, const struct scene *scene,
                                    const struct incident *incident)
{
    struct gc_history history = gc_history_of(scene, incident->life);
    bool shares_clock = incident->has_time && incident->time_is_local == history.has_local_times;
    /* Dumps and logs round their times differently. */
    int64_t end_ns = shares_clock ? shifted_ns(incident->time_ns, NS_PER_SECOND / 10) : INT64_MIN;
    const struct gc_incidental *failure = failure_before(&history, end_ns);
    if (failure && elapsed_ns(failure->place.steady_ns, end_ns) > LONGEST_DUMPS_NS)
        failure = NULL;
    if (failure)
        end_ns = failure->place.steady_ns;
    struct heap_trend trend = trend_until(section, scene->model, &history, failure, end_ns);
    gc_history_free(&history);
    return trend;
}

struct heap_trend first_heap_trend(struct section *section, const struct model *model,
                                   const struct gc_history *history)
{
    for (size_t i = 0; i < history->incidentals.count; i++) {
        const struct gc_incidental *failure = &history->incidentals.items[i];
        if (is_failure(history, failure))
            return trend_until(section, model, history, failure, failure->place.steady_ns);
    }
    return (struct heap_trend){0};
}
