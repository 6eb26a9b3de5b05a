#include "reports/gc/growth.h"

enum {
    INTERVAL_COUNT = 10,
    FEWEST_COLLECTIONS = 5,
    FEWEST_BEFORE_SPIKE = 3,
    FEWEST_GROWING_INTERVALS = 4,
    FEWEST_BETWEEN_MARKS = 3
};

/* Shares of the heap's size. */
#define LEAST_RISE 0.1
/* Shares of the rise. */
#define STILL_LOW 0.3
#define INTERVAL_GROWTH 0.03
#define LARGEST_STEP 0.5
#define STEEPEST_FIFTH 0.6
#define NEAR_TOP 0.01
/* Shares of the time. */
#define LATE 0.75
#define LONG_LEVEL 0.1

enum axis {
    WITHOUT_PAUSES,
    WITH_PAUSES
};

struct sample {
    const struct gc_pause *pause;
    double since_ns; /* the first */
    /*
     * The least that survived this or any later collection. Most collections leave garbage in the
     * old generation, and that saw-tooth is no growth.
     */
    double floor;
};

typedef VECTOR(struct sample) sample_list;

static sample_list samples_until(const gc_pause_list *pauses, int64_t end_ns, enum axis axis)
{
    sample_list samples = {0};
    double paused_ns = 0;
    for (size_t i = 0; i < pauses->count && pauses->items[i].start.steady_ns <= end_ns; i++) {
        const struct gc_pause *pause = &pauses->items[i];
        if (!isnan(pause->survived)) {
            const struct gc_pause *first = samples.count > 0 ? samples.items[0].pause : pause;
            double all_ns = (double)elapsed_ns(first->start.steady_ns, pause->start.steady_ns);
            *VECTOR_PUSH(samples) = (struct sample){pause, all_ns - paused_ns, pause->survived};
        }
        paused_ns += samples.count > 0 && axis == WITHOUT_PAUSES ? (double)pause->length_ns : 0;
    }
    for (size_t i = samples.count; i-- > 1;)
        samples.items[i - 1].floor = fmin(samples.items[i - 1].floor, samples.items[i].floor);
    return samples;
}

/* The last sample by this share of the time. */
static const struct sample *sample_at(const sample_list *samples, double share)
{
    const struct sample *sample = &samples->items[samples->count - 1];
    double limit_ns = share * sample->since_ns;
    while (sample > samples->items && sample->since_ns > limit_ns)
        sample--;
    return sample;
}

/* Between two collections it is taken to rise evenly. */
static double floor_at(const sample_list *samples, double share)
{
    const struct sample *last = &samples->items[samples->count - 1];
    const struct sample *before = sample_at(samples, share);
    if (before == last || before[1].since_ns <= before->since_ns)
        return before->floor;
    double way =
        (share * last->since_ns - before->since_ns) / (before[1].since_ns - before->since_ns);
    return before->floor + way * (before[1].floor - before->floor);
}

/* Whether it goes on through much of the time, with most of it in no one fifth and no one step. */
static bool is_spread_out(const sample_list *samples, const struct sample *base, double rise)
{
    for (const struct sample *next = base + 1; next < samples->items + samples->count; next++) {
        if (next->floor - next[-1].floor > LARGEST_STEP * rise)
            return false;
    }
    double floors[INTERVAL_COUNT + 1];
    for (size_t i = 1; i <= INTERVAL_COUNT; i++)
        floors[i] = floor_at(samples, (double)i / INTERVAL_COUNT);
    size_t growing = 0;
    for (size_t i = 2; i <= INTERVAL_COUNT; i++) {
        growing += floors[i] - floors[i - 1] >= INTERVAL_GROWTH * rise;
        if (i > 2 && floors[i] - floors[i - 2] > STEEPEST_FIFTH * rise)
            return false;
    }
    return growing >= FEWEST_GROWING_INTERVALS;
}

/* Through both of the last two fifths, since the last collection alone may have left garbage. */
static bool goes_on(const sample_list *samples, double rise)
{
    double middle = floor_at(samples, 0.8);
    double least = fmin(middle - floor_at(samples, 0.6), floor_at(samples, 1) - middle);
    return least >= 2 * INTERVAL_GROWTH * rise;
}

/* A full heap can go on collecting for far longer than it took to fill. */
static const struct gc_pause *end_of_rise(const struct sample *base, const struct sample *last)
{
    double top = last->floor - NEAR_TOP * (last->floor - base->floor);
    const struct sample *reached = base;
    while (reached < last && reached->floor < top)
        reached++;
    int64_t end_ns = last->pause->start.steady_ns;
    double level_ns = (double)elapsed_ns(reached->pause->start.steady_ns, end_ns);
    double all_ns = (double)elapsed_ns(base->pause->start.steady_ns, end_ns);
    return level_ns >= LONG_LEVEL * all_ns ? reached->pause : last->pause;
}

static void find_shape(const sample_list *samples, struct growth *growth)
{
    const struct sample *last = &samples->items[samples->count - 1];
    /* In the first interval a program is loading what it will keep. */
    const struct sample *base = sample_at(samples, 1.0 / INTERVAL_COUNT);
    double rise = last->floor - base->floor;
    double total = last->pause->after.total;
    if (samples->count < FEWEST_COLLECTIONS || last->since_ns <= 0 || !(rise >= LEAST_RISE * total))
        return;
    const struct sample *low = last;
    while (low > base && low->floor > base->floor + STILL_LOW * rise)
        low--;
    if (low->since_ns >= LATE * last->since_ns && low - samples->items + 1 >= FEWEST_BEFORE_SPIKE) {
        growth->shape = GROWTH_SUDDEN;
        base = low;
    } else {
        growth->shape = is_spread_out(samples, base, rise) ? GROWTH_STEADY : GROWTH_UNEVEN;
    }
    growth->goes_on = goes_on(samples, rise);
    growth->from = base->pause;
    growth->reached = end_of_rise(base, last);
    growth->from_bytes = base->floor;
}

static struct growth growth_on(const gc_pause_list *pauses, int64_t end_ns, enum axis axis)
{
    sample_list samples = samples_until(pauses, end_ns, axis);
    struct growth growth = {.collections = samples.count};
    if (samples.count > 0) {
        growth.first = growth.from = samples.items[0].pause;
        growth.last = growth.reached = samples.items[samples.count - 1].pause;
        growth.from_bytes = samples.items[0].floor;
        find_shape(&samples, &growth);
    }
    free(samples.items);
    return growth;
}

/*
 * A full heap spends most of its time in pauses and hardly grows, which would hide a spike. But if
 * pauses fill nearly all of the record, what is left is too little to show an even slope.
 */
struct growth growth_until(const gc_pause_list *pauses, int64_t end_ns)
{
    struct growth growth = growth_on(pauses, end_ns, WITHOUT_PAUSES);
    if (growth.shape != GROWTH_UNEVEN)
        return growth;
    struct growth overall = growth_on(pauses, end_ns, WITH_PAUSES);
    return overall.shape == GROWTH_STEADY ? overall : growth;
}

gc_pause_list thorough_pauses(const gc_pause_list *pauses)
{
    gc_pause_list thorough = {0};
    bool is_after_mark = false;
    size_t partials = 0; /* since then */
    for (size_t i = 0; i < pauses->count; i++) {
        const struct gc_pause *pause = &pauses->items[i];
        if (pause->kinds & (GC_GLOBAL | GC_MARK_STEP)) {
            is_after_mark = pause->kinds & GC_MARK_STEP;
            partials = 0;
            if (pause->kinds & GC_GLOBAL)
                *VECTOR_PUSH(thorough) = *pause;
        } else if (is_after_mark && (pause->kinds & GC_PARTIAL)) {
            /* Marking has ended when no more steps come. Partial collections then reap the gain. */
            if (++partials == FEWEST_BETWEEN_MARKS)
                *VECTOR_PUSH(thorough) = *pause;
            else if (partials > FEWEST_BETWEEN_MARKS &&
                     pause->survived < thorough.items[thorough.count - 1].survived)
                thorough.items[thorough.count - 1] = *pause;
        }
    }
    return thorough;
}
