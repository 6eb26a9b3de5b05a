#include "runtime/basics/clock.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/invariant.h"
#include "base/io.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/guard.h"

#include <stdlib.h>
#include <tdftrace/generated.h>

#define SCALE_ONE (UINT64_C(1) << 32)

enum {
    SHORTEST_BASELINE_NS = 20000,
    SETTLED_BASELINE_NS = 1000000,
    LONGEST_WINDOW_NS = 500000000,
    /* A rate is trusted for this many times the baseline that it was measured over. */
    WINDOW_PER_BASELINE = 16,
    /* A smaller change of the wall clock could be an error of measurement. */
    SMALLEST_STEP_NS = 200000,
};

struct sample {
    uint64_t ticks;
    int64_t monotonic_ns;
};

struct calibration {
    struct clock_line line;
    struct sample sample;
    uint64_t is_settled; /* the rate came from a long baseline */
};

enum {
    CALIBRATION_WORDS = sizeof(struct calibration) / sizeof(uint64_t)
};

bool clock_is_counter;

static struct {
    /* The renewer fills the copy that readers are not using, so that nobody ever waits. */
    NEW_CACHE_LINE uint64_t copies[2][CALIBRATION_WORDS];
    uint32_t version;
    bool renewing;
} process_clock;

static bool kernel_trusts_counter(void)
{
#if defined(__x86_64__) || defined(__aarch64__)
    const char *choice = secure_getenv("TDFTRACE_CLOCK");
    if (choice && slice_is(slice_of(choice), "monotonic"))
        return false;
    char name[32];
    ssize_t size = read_small_file(
        "/sys/devices/system/clocksource/clocksource0/current_clocksource", name, sizeof name);
    struct slice source = {name, size > 0 ? (size_t)size : 0};
    return slice_is(source, "tsc\n") || slice_is(source, "arch_sys_counter\n");
#else
    return false;
#endif
}

/* The tightest of a few tries, since any one may be preempted. */
static struct sample take_sample(void)
{
    struct sample best = {0};
    uint64_t best_spread = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t before = clock_ticks();
        int64_t monotonic_ns = clock_ns(CLOCK_MONOTONIC);
        uint64_t spread = clock_ticks() - before;
        if (spread <= best_spread) {
            best_spread = spread;
            best = (struct sample){before + spread / 2, monotonic_ns};
        }
    }
    return best;
}

/* Reads `wall` between two readings of `steady`, and keeps the tightest of a few tries. */
static int64_t measure_offset(clockid_t steady, clockid_t wall)
{
    int64_t best = 0;
    int64_t best_spread = INT64_MAX;
    for (int attempt = 0; attempt < 3 && best_spread > 0; attempt++) {
        int64_t before = clock_ns(steady);
        int64_t wall_ns = clock_ns(wall);
        int64_t spread = clock_ns(steady) - before;
        if (spread < best_spread) {
            best_spread = spread;
            best = wall_ns - before - spread / 2;
        }
    }
    return best;
}

static bool is_a_step(int64_t from_offset_ns, int64_t to_offset_ns)
{
    return llabs(to_offset_ns - from_offset_ns) >= SMALLEST_STEP_NS;
}

int64_t clock_wall_offset(void)
{
    /* The coarse clocks tick together, so every process gets the very same difference from them. */
    int64_t exact = measure_offset(CLOCK_MONOTONIC_COARSE, CLOCK_REALTIME_COARSE);
    int64_t measured = measure_offset(CLOCK_MONOTONIC, CLOCK_REALTIME);
    return is_a_step(exact, measured) ? measured : exact;
}

static void publish(const struct calibration *calibration, uint32_t new_version)
{
    uint64_t words[CALIBRATION_WORDS];
    memcpy(words, calibration, sizeof words);
    /* Each store pairs with a load in current_calibration, which then sees `version` has moved. */
    for (size_t i = 0; i < CALIBRATION_WORDS; i++)
        STORE_RELEASE(process_clock.copies[new_version % 2][i], words[i]);
    /* Pairs with the first load of `version` in current_calibration. */
    STORE_RELEASE(process_clock.version, new_version);
}

static uint32_t current_calibration(struct calibration *calibration)
{
    uint64_t words[CALIBRATION_WORDS];
    uint32_t seen;
    do {
        seen = LOAD_ACQUIRE(process_clock.version);
        for (size_t i = 0; i < CALIBRATION_WORDS; i++)
            words[i] = LOAD_ACQUIRE(process_clock.copies[seen % 2][i]);
    } while (LOAD_RELAXED(process_clock.version) != seen);
    memcpy(calibration, words, sizeof words);
    return seen;
}

void clock_init(void)
{
    clock_is_counter = kernel_trusts_counter();
    publish(
        &(struct calibration){.line.wall_offset_ns = clock_wall_offset(), .sample = take_sample()},
        0);
}

void clock_after_fork(void)
{
    STORE_RELAXED(process_clock.renewing, false);
}

static void measure_rate(const struct calibration *old, struct calibration *new)
{
    int64_t baseline_ns = new->sample.monotonic_ns - old->sample.monotonic_ns;
    double scale =
        (double)baseline_ns / (double)(new->sample.ticks - old->sample.ticks) * (double)SCALE_ONE;
    double old_scale = (double)old->line.record.scale;
    /* Across a suspend the two clocks part ways. Keep the old rate once, and measure again. */
    bool is_outlier = old->is_settled && (scale < old_scale * 0.99 || scale > old_scale * 1.01);
    bool is_possible = scale >= 0x1p24 && scale <= 0x1p44;
    if (!clock_is_counter)
        new->line.record.scale = SCALE_ONE;
    else if (is_outlier || !is_possible)
        new->line.record.scale = old->line.record.scale ? old->line.record.scale : SCALE_ONE;
    else
        new->line.record.scale = (uint64_t)scale;
    new->is_settled = (baseline_ns >= SETTLED_BASELINE_NS) && !is_outlier;

    int64_t window_ns = LONGEST_WINDOW_NS;
    if (is_outlier || !is_possible)
        window_ns = SETTLED_BASELINE_NS;
    else if (baseline_ns < LONGEST_WINDOW_NS / WINDOW_PER_BASELINE)
        window_ns = baseline_ns * WINDOW_PER_BASELINE;
    uint64_t window = ((uint64_t)window_ns << 32) / new->line.record.scale;
    new->line.window = window < UINT32_MAX ? window : UINT32_MAX;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static struct calibration recalibrate(const struct calibration *old)
{
    struct calibration new = {0};
    do
        new.sample = take_sample();
    while (new.sample.monotonic_ns - old->sample.monotonic_ns < SHORTEST_BASELINE_NS);
    measure_rate(old, &new);
    uint64_t ticks_used = new.sample.ticks - old->line.origin;
    int64_t old_end_ns = ticks_used < 2 * old->line.window
                             ? clock_record_time(&old->line.record, (uint32_t)old->line.window)
                             : 0;
    new.line.origin = new.sample.ticks;
    new.line.record.start_ns = later(new.sample.monotonic_ns, old_end_ns);
    int64_t offset_ns = clock_wall_offset();
    new.line.wall_offset_ns =
        is_a_step(old->line.wall_offset_ns, offset_ns) ? offset_ns : old->line.wall_offset_ns;
    return new;
}

uint64_t clock_current_line(struct clock_line *line)
{
    INVARIANT(in_guard());
    struct calibration calibration;
    uint32_t seen = current_calibration(&calibration);
    uint64_t ticks = clock_ticks() - calibration.line.origin;
    if (ticks >= calibration.line.window) {
        ticks = 0;
        calibration = recalibrate(&calibration);
        /* A thread that loses this race keeps its own line, which differs only by jitter. */
        if (!EXCHANGE(process_clock.renewing, true)) {
            if (LOAD_RELAXED(process_clock.version) == seen)
                publish(&calibration, seen + 1);
            /* Pairs with the next renewer's exchange. */
            STORE_RELEASE(process_clock.renewing, false);
        }
    }
    *line = calibration.line;
    return ticks;
}
