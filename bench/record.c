/*
 * Usage: record METHOD CASE... Times the cases in turn, and prints "name: nanoseconds" for each
 * figure. It passes over the cases of a peer that was not built in.
 */
#include "cases.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tdftrace/generated.h>
#include <time.h>

enum {
    CASE_LIMIT = 32,
    ROUNDS = 201,
    BATCH = 10000,
    LONG_BATCH = 200000,
    THREAD_ROUNDS = 41,
    RARE_INTERVAL_NS = 10000000,
    FIRST_SAMPLES = 1000000,
    LATER_SAMPLES = 5000000,
    SLOWEST_TICKS = (1 << 18) - 1
};

struct bench_case {
    const char *name;
    fire_fn *fire;
    void (*settle)(void);
};

static struct bench_case known[CASE_LIMIT];
static size_t known_count;
static struct bench_case cases[CASE_LIMIT];
static size_t case_count;
static double times[CASE_LIMIT][ROUNDS];

void add_case(const char *name, fire_fn *fire, void (*settle)(void))
{
    known[known_count++] = (struct bench_case){name, fire, settle};
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_batch(fire_fn *fire, size_t round, int count)
{
    double start = now_ns();
    fire((int)round * count, count);
    return (now_ns() - start) / count;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static void print_medians(void)
{
    for (size_t i = 0; i < case_count; i++)
        printf("%s: %f\n", cases[i].name, median(times[i], ROUNDS));
}

static void print_means(void)
{
    for (size_t i = 0; i < case_count; i++) {
        double sum = 0;
        for (size_t round = 0; round < ROUNDS; round++)
            sum += times[i][round];
        printf("%s, mean: %f\n", cases[i].name, sum / ROUNDS);
    }
}

static void time_batches(void)
{
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < case_count; i++) {
            /* The case before has pushed this one, and the arguments, out of the caches. */
            for (size_t set = 0; set < ARGUMENT_SETS; set++)
                (void)*(volatile int *)&bench_arguments[set].number;
            cases[i].fire(0, BATCH / 50);
            times[i][round] = time_batch(cases[i].fire, round, BATCH);
            if (cases[i].settle)
                cases[i].settle();
        }
    }
    print_medians();
}

static void *time_long_batch(void *result)
{
    *(double *)result = time_batch(cases[0].fire, 0, LONG_BATCH);
    return NULL;
}

static void time_threads(void)
{
    double alone[THREAD_ROUNDS];
    double together[2 * THREAD_ROUNDS];
    for (size_t round = 0; round < THREAD_ROUNDS; round++) {
        pthread_t other;
        time_long_batch(&alone[round]);
        pthread_create(&other, NULL, time_long_batch, &together[2 * round + 1]);
        time_long_batch(&together[2 * round]);
        pthread_join(other, NULL);
    }
    printf("one thread: %f\ntwo threads: %f\n", median(alone, THREAD_ROUNDS),
           median(together, (size_t)2 * THREAD_ROUNDS));
}

/* After a sleep, the clock's own code is cold too. That is not the case's doing. */
static double time_one_event(fire_fn *fire, size_t round)
{
    now_ns();
    return time_batch(fire, round, 1);
}

static void time_rare_events(void)
{
    for (size_t i = 0; i < case_count; i++)
        cases[i].fire(0, 1);
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < case_count; i++) {
            nanosleep(&(struct timespec){.tv_nsec = RARE_INTERVAL_NS / (long)case_count}, NULL);
            times[i][round] = time_one_event(cases[i].fire, round);
        }
    }
    print_medians();
    print_means();
}

struct first_event {
    fire_fn *fire;
    double ns;
};

static void *time_first_event(void *context)
{
    struct first_event *event = context;
    event->ns = time_one_event(event->fire, 0);
    return NULL;
}

static void time_first_events(void)
{
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < case_count; i++) {
            struct first_event event = {cases[i].fire, 0};
            pthread_t thread;
            pthread_create(&thread, NULL, time_first_event, &event);
            pthread_join(thread, NULL);
            times[i][round] = event.ns;
        }
    }
    print_medians();
    print_means();
}

static double percentile(const uint32_t *histogram, double rank)
{
    size_t ticks = 0;
    for (double seen = 0; (seen += histogram[ticks]) < rank;)
        ticks++;
    return (double)ticks;
}

/* Each sample includes one reading of the counter. */
static void time_tail(const struct bench_case *timed, const char *period, int samples)
{
    static uint32_t histogram[SLOWEST_TICKS + 1];
    memset(histogram, 0, sizeof histogram);
    double start_ns = now_ns();
    uint64_t start = tdft_counter();
    for (int i = 0; i < samples; i++) {
        uint64_t before = tdft_counter();
        timed->fire(i, 1);
        uint64_t ticks = tdft_counter() - before;
        histogram[ticks < SLOWEST_TICKS ? ticks : SLOWEST_TICKS]++;
    }
    double ns_per_tick = (now_ns() - start_ns) / (double)(tdft_counter() - start);
    printf("%s, p99.99 %s: %f\n", timed->name, period,
           percentile(histogram, 0.9999 * samples) * ns_per_tick);
}

/* The first samples go round a new ring two or three times. */
static void time_tails(void)
{
    for (size_t i = 0; i < case_count; i++) {
        time_tail(&cases[i], "from the start", FIRST_SAMPLES);
        time_tail(&cases[i], "later", LATER_SAMPLES);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } methods[] = {{"batches", time_batches},
                   {"threads", time_threads},
                   {"rare", time_rare_events},
                   {"first", time_first_events},
                   {"tails", time_tails}};
    for (int word = 2; word < argc; word++) {
        for (size_t i = 0; i < known_count && case_count < CASE_LIMIT; i++) {
            if (strcmp(known[i].name, argv[word]) == 0)
                cases[case_count++] = known[i];
        }
    }
    for (size_t i = 0; case_count > 0 && i < sizeof methods / sizeof *methods; i++) {
        if (strcmp(methods[i].name, argv[1]) == 0) {
            methods[i].run();
            return 0;
        }
    }
    return 2;
}
