#include "reports/gc/heap_trend.h"

#include "reports/gc/growth.h"
#include "reports/gc/words.h"

/* From a failure to the end of its dumps, of which a heap dump and a core can take minutes. */
#define LONGEST_DUMPS_NS (NS_PER_SECOND * 30 * 60)
/* A part of a JVM's life that is shorter than this may show only the slope of a spike. */
#define LONG_ENOUGH_NS (NS_PER_SECOND * 10 * 60)

/* Shares of the heap's size. */
#define ALWAYS_HUGE 0.2
#define ROOMY 0.7
#define LEAST_FULLNESS 0.5

static struct evidence evidence_at(const struct model *model, struct gc_place place,
                                   const char *text)
{
    return (struct evidence){.file = model->files.items[place.file],
                             .time_ns = place.line ? 0 : place.time_ns,
                             .line = place.line,
                             .text = text};
}

static bool is_huge(double wanted, double used, double size)
{
    return wanted >= ALWAYS_HUGE * size || (wanted >= LARGE_REQUEST * size && used <= ROOMY * size);
}

static struct heap_trend huge_allocation(struct section *section, const struct model *model,
                                         const struct gc_incidental *failure, struct heap heap)
{
    const char *wanted = spelled_size(section, failure->amount);
    return (struct heap_trend){
        .kind = TREND_HUGE_ALLOCATION,
        .text =
            sentence(section, "One huge allocation asked for %s, of a heap of %s that held %s.",
                     wanted, spelled_size(section, heap.total), spelled_size(section, heap.used)),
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
    const char *from = spelled_size(section, growth->from_bytes);
    const char *to = spelled_size(section, growth->last->survived);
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
    const char *from = spelled_size(section, growth->from_bytes);
    const char *to = spelled_size(section, last->survived);
    const char *took =
        spelled(section, UNIT_DURATION, (double)time_between(growth->from, growth->reached));
    struct heap_trend trend = {
        .evidence = evidence_at(model, last->start,
                                sentence(section, "After this pause the heap held %s of %s", to,
                                         spelled_size(section, last->after.total)))};
    int64_t stayed_ns =
        elapsed_ns(gc_pause_period(growth->reached).to_ns, gc_pause_period(last).to_ns);
    const char *stayed = growth->reached == last
                             ? ""
                             : sentence(section, "; the heap then stayed that full for %s",
                                        spelled(section, UNIT_DURATION, (double)stayed_ns));
    if (growth->shape == GROWTH_STEADY) {
        trend.kind = TREND_STEADY_GROWTH;
        trend.tells_of_growth = true;
        trend.text = sentence(section,
                              "What survived collections grew steadily, from %s to %s in %s, as it "
                              "does with a leak%s.",
                              from, to, took, stayed);
    } else {
        double level_ns = (double)time_between(growth->first, growth->from);
        trend.kind = TREND_SPIKE;
        trend.text = sentence(section,
                              "The heap filled in a spike: after %s, collections still brought it "
                              "down to %s, and %s later %s survived%s.",
                              spelled(section, UNIT_DURATION, level_ns), from, took, to, stayed);
    }
    return trend;
}

/* The growth is the cause if the request would have fitted before it, and no longer did. */
static struct heap_trend growth_and_request(struct section *section, const struct growth *growth,
                                            struct heap_trend grown, struct heap_trend huge,
                                            double wanted, double size)
{
    bool would_have_fitted = growth->from_bytes + wanted <= size;
    if (!would_have_fitted || growth->last->survived + wanted <= ROOMY * size) {
        huge.text = sentence(section, "%s %s", huge.text, grown.text);
        huge.tells_of_growth = grown.tells_of_growth;
        return huge;
    }
    grown.text = sentence(section,
                          "%s The request that then failed was large, %s of a heap of %s, but "
                          "before that growth there was room for it.",
                          grown.text, spelled_size(section, wanted), spelled_size(section, size));
    return grown;
}

/* `exhaustion` may be null. */
static struct heap_trend trend_until(struct section *section, const struct model *model,
                                     const struct gc_history *history,
                                     const struct exhaustion *exhaustion, int64_t end_ns)
{
    struct growth growth = growth_until(&history->pauses, end_ns);
    int64_t longest_lull_ns = exhaustion ? ONE_EXHAUSTION_NS : LONGEST_DUMPS_NS;
    if (!growth.last || elapsed_ns(gc_pause_period(growth.last).to_ns, end_ns) > longest_lull_ns)
        return unknown_trend(section, history, &(struct growth){0});
    struct heap heap = {growth.last->survived, fmax(growth.last->after.total, history->heap_limit)};
    double wanted = exhaustion ? bytes_wanted(exhaustion) : 0;
    if (heap.used + wanted < LEAST_FULLNESS * growth.last->after.total)
        growth.shape = GROWTH_UNSEEN;
    bool has_grown = growth.shape == GROWTH_SUDDEN ||
                     (growth.shape == GROWTH_STEADY && shows_enough_of_life(history, &growth));
    if (!exhaustion || !(heap.total > 0) || !is_huge(wanted, heap.used, heap.total))
        return has_grown ? trend_of_growth(section, model, &growth)
                         : unknown_trend(section, history, &growth);
    struct heap_trend huge = huge_allocation(section, model, exhaustion->refusal, heap);
    if (!has_grown)
        return huge;
    return growth_and_request(section, &growth, trend_of_growth(section, model, &growth), huge,
                              wanted, heap.total);
}

struct heap_trend heap_trend_of(struct section *section, const struct model *model,
                                const struct gc_history *history,
                                const struct exhaustion *exhaustion)
{
    if (!exhaustion->is_placed)
        return (struct heap_trend){0};
    return trend_until(section, model, history, exhaustion, exhaustion->start.steady_ns);
}

/* The last that began by that time; null if there is none. */
static const struct exhaustion *exhaustion_before(const exhaustion_list *all, int64_t time_ns)
{
    for (size_t i = all->count; i-- > 0;) {
        if (all->items[i].is_placed && all->items[i].start.steady_ns <= time_ns)
            return &all->items[i];
    }
    return NULL;
}

struct heap_trend heap_trend_before(struct section *section, const struct scene *scene,
                                    const struct incident *incident)
{
    struct gc_history history = gc_history_of(scene, incident->life);
    exhaustion_list all = exhaustions_of(&history);
    bool shares_clock = incident->has_time && incident->time_is_local == history.has_local_times;
    /* Dumps and logs round their times differently. */
    int64_t end_ns = shares_clock ? shifted_ns(incident->time_ns, NS_PER_SECOND / 10) : INT64_MIN;
    const struct exhaustion *found = exhaustion_before(&all, end_ns);
    struct heap_trend trend = found && elapsed_ns(found->last_ns, end_ns) <= LONGEST_DUMPS_NS
                                  ? heap_trend_of(section, scene->model, &history, found)
                                  : trend_until(section, scene->model, &history, NULL, end_ns);
    free(all.items);
    gc_history_free(&history);
    return trend;
}

/* Empty if nothing is known of it. */
static const char *dated_text(struct section *section, const struct gc_history *history,
                              const struct exhaustion *exhaustion, const char *which,
                              const char *text)
{
    if (!text)
        return "";
    return sentence(section, " The %s was at %s: %c%s", which,
                    spelled_moment(section, exhaustion->start.time_ns, history->has_local_times),
                    ascii_lower(text[0]), text + 1);
}

struct heap_trend first_heap_trend(struct section *section, const struct model *model,
                                   const struct gc_history *history)
{
    exhaustion_list all = exhaustions_of(history);
    struct heap_trend trend = {0};
    if (all.count > 0)
        trend = heap_trend_of(section, model, history, &all.items[0]);
    if (all.count > 1) {
        const struct exhaustion *last = &all.items[all.count - 1];
        struct heap_trend later = heap_trend_of(section, model, history, last);
        const char *text = sentence(section, "It ran out %zu times.%s%s", all.count,
                                    dated_text(section, history, all.items, "first", trend.text),
                                    dated_text(section, history, last, "last", later.text));
        trend = trend.text ? trend : later;
        trend.text = trend.text ? text : NULL;
    }
    free(all.items);
    return trend;
}

static const char *outlook(struct section *section, const struct growth *growth, double limit)
{
    double used = growth->last->survived;
    if (used >= limit || !growth->goes_on)
        return "";
    double ns_per_byte =
        (double)time_between(growth->from, growth->last) / (used - growth->from_bytes);
    return sentence(section, " At that rate it would reach the limit of %s in another %s.",
                    spelled_size(section, limit),
                    spelled(section, UNIT_DURATION, (limit - used) * ns_per_byte));
}

struct heap_trend ongoing_heap_trend(struct section *section, const struct model *model,
                                     const struct gc_history *history)
{
    gc_pause_list thorough = thorough_pauses(&history->pauses);
    struct growth growth = growth_until(&thorough, INT64_MAX);
    bool is_leak = growth.shape == GROWTH_STEADY && growth.goes_on &&
                   time_between(growth.first, growth.last) >= LONG_ENOUGH_NS;
    /* A full heap is judged as at a failure: it has no room to go on, and is no mere start-up. */
    double limit = history->heap_limit;
    if (!is_leak && growth.last && limit > 0 && growth.last->survived > STILL_FULL * limit) {
        growth = growth_until(&history->pauses, growth.last->start.steady_ns);
        is_leak = growth.shape == GROWTH_STEADY && shows_enough_of_life(history, &growth);
    }
    struct heap_trend trend = {0};
    if (is_leak) {
        trend = trend_of_growth(section, model, &growth);
        trend.text = sentence(section, "%s%s", trend.text, outlook(section, &growth, limit));
    }
    free(thorough.items);
    return trend;
}
