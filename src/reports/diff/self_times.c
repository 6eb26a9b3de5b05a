#include "reports/diff/self_times.h"

enum {
    FEWEST_CALLS_FOR_MEDIAN = 5,
    /* With fewer, the slowest one or two calls are the percentile. */
    FEWEST_CALLS_FOR_P90 = 20,
    FEWEST_CALLS_FOR_P99 = 200,
    TIMER_NOISE_NS = 1000,
    COLD_CACHE_NOISE_NS = 10 * 1000,
    TAIL_NOISE_NS = 100 * 1000,
    /* A thread that loses its CPU waits a few time slices. */
    SCHEDULING_NOISE_NS = 20 * 1000 * 1000,
    START_UP_NOISE_NS = 100 * 1000 * 1000,
    ALWAYS_MATERIAL_NS = 250 * 1000 * 1000
};

struct contrast {
    const struct durations *fast;
    const struct durations *slow;
    uint64_t calls; /* of the run that has fewer */
    double effect_ns;
    bool is_material;
    bool is_much_of_run;
};

bool is_material(double effect_ns, double run_ns)
{
    return effect_ns >= ALWAYS_MATERIAL_NS ||
           (effect_ns >= SCHEDULING_NOISE_NS && effect_ns >= run_ns / 10);
}

static double mean_of(const struct durations *durations)
{
    return durations->total / (double)durations->count;
}

static bool is_slower_at(const struct contrast *contrast, double share, double ratio,
                         double noise_ns)
{
    double fast = durations_percentile(contrast->fast, share);
    double slow = durations_percentile(contrast->slow, share);
    return slow >= ratio * fast && slow - fast >= noise_ns;
}

/* For a change that rests on very few calls: the less it costs, the larger it must be. */
static double telling_ratio(const struct contrast *contrast)
{
    if (contrast->effect_ns >= ALWAYS_MATERIAL_NS)
        return 1.5;
    return contrast->effect_ns >= START_UP_NOISE_NS ? 2 : 3;
}

/* Caches and clock speeds can double the time of short calls, so that alone must cost much. */
static bool median_differs(const struct contrast *contrast)
{
    if (contrast->calls < FEWEST_CALLS_FOR_MEDIAN)
        return contrast->is_material && is_slower_at(contrast, 0.5, telling_ratio(contrast), 1);
    /* Where calls are of two kinds, a few more of one would move the median far. */
    bool are_apart =
        durations_percentile(contrast->slow, 0.4) > durations_percentile(contrast->fast, 0.6);
    if (contrast->is_material)
        return are_apart && is_slower_at(contrast, 0.5, 1.5, 1);
    double noise_ns = contrast->is_much_of_run ? TIMER_NOISE_NS : COLD_CACHE_NOISE_NS;
    return are_apart && is_slower_at(contrast, 0.5, 3, noise_ns);
}

static bool tail_differs(const struct contrast *contrast, double share, uint64_t fewest_calls)
{
    return contrast->calls >= fewest_calls && is_slower_at(contrast, share, 3, TAIL_NOISE_NS) &&
           mean_of(contrast->slow) >= 1.5 * mean_of(contrast->fast);
}

static bool is_leaf(const struct span_totals *totals)
{
    return totals->self.total >= totals->times.durations.total;
}

static struct contrast contrast_of(const struct durations *fast, const struct durations *slow,
                                   double run_ns)
{
    uint64_t calls = fast->count < slow->count ? fast->count : slow->count;
    double effect_ns = fmax(mean_of(slow) - mean_of(fast), 0) * (double)slow->count;
    return (struct contrast){
        fast, slow, calls, effect_ns, is_material(effect_ns, run_ns), effect_ns >= run_ns / 10};
}

struct time_change compare_self_times(const struct span_totals *good, const struct span_totals *bad,
                                      double run_ns)
{
    static const struct {
        double share;
        uint64_t fewest_calls;
        const char *names[2]; /* for a call with traced callees, and one without */
    } levels[] = {
        {0.5, 0, {"median self time", "median time"}},
        {0.99, FEWEST_CALLS_FOR_P99, {"p99 self time", "p99 time"}},
        {0.9, FEWEST_CALLS_FOR_P90, {"p90 self time", "p90 time"}},
    };
    if (good->self.count == 0 || bad->self.count == 0)
        return (struct time_change){0};
    const struct contrast ways[] = {contrast_of(&good->self, &bad->self, run_ns),
                                    contrast_of(&bad->self, &good->self, run_ns)};
    bool has_no_callees = is_leaf(good) && is_leaf(bad);
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        const struct contrast *contrast = &ways[way];
        for (size_t i = 0; i < COUNT_OF(levels); i++) {
            double share = levels[i].share;
            if (i == 0 ? median_differs(contrast)
                       : tail_differs(contrast, share, levels[i].fewest_calls))
                return (struct time_change){levels[i].names[has_no_callees],
                                            {durations_percentile(&good->self, share),
                                             durations_percentile(&bad->self, share)},
                                            contrast->effect_ns};
        }
        /* One or two calls that took very long. */
        if (contrast->is_material &&
            mean_of(contrast->slow) >= fmax(telling_ratio(contrast), 2) * mean_of(contrast->fast))
            return (struct time_change){has_no_callees ? "mean time" : "mean self time",
                                        {mean_of(&good->self), mean_of(&bad->self)},
                                        contrast->effect_ns};
    }
    return (struct time_change){0};
}
