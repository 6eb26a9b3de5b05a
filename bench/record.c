/* Times short batches of every case in turn, and prints "name: value" with each one's median. */
#include "cases.h"
#include "ut_bench.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    CASE_LIMIT = 16,
    ROUNDS = 201,
    BATCH = 10000,
    LONG_BATCH = 500000,
    THREAD_ROUNDS = 41,
    SAMPLES = 20000000,
    SLOWEST_TICKS = 8191
};

const char *volatile bench_text = "0123456789abcdef";
static struct bench_case cases[CASE_LIMIT];
static size_t case_count;

void add_case(const char *name, void (*fire)(int count), void (*settle)(void))
{
    cases[case_count++] = (struct bench_case){name, fire, settle};
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_batch(void (*fire)(int count), int count)
{
    double start = now_ns();
    fire(count);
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

static void time_cases(void)
{
    static double times[CASE_LIMIT][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < case_count; i++) {
            /* The case before has pushed this one out of the caches. */
            cases[i].fire(BATCH / 50);
            times[i][round] = time_batch(cases[i].fire, BATCH);
            if (cases[i].settle)
                cases[i].settle();
        }
    }
    for (size_t i = 0; i < case_count; i++)
        printf("%s: %f\n", cases[i].name, median(times[i], ROUNDS));
}

static const struct bench_case *find_case(const char *name)
{
    const struct bench_case *found = cases;
    while (strcmp(found->name, name) != 0)
        found++;
    return found;
}

static void *time_long_batch(void *result)
{
    *(double *)result = time_batch(find_case("small")->fire, LONG_BATCH);
    return NULL;
}

static void time_threads(void)
{
    double alone[THREAD_ROUNDS];
    double together[THREAD_ROUNDS][2];
    for (size_t round = 0; round < THREAD_ROUNDS; round++) {
        pthread_t other;
        time_long_batch(&alone[round]);
        pthread_create(&other, NULL, time_long_batch, &together[round][1]);
        time_long_batch(&together[round][0]);
        pthread_join(other, NULL);
    }
    printf("one thread: %f\ntwo threads: %f\n", median(alone, THREAD_ROUNDS),
           median(together[0], (size_t)2 * THREAD_ROUNDS));
}

static double percentile(const uint32_t *histogram, double share)
{
    size_t ticks = 0;
    for (double seen = 0; (seen += histogram[ticks]) < share * SAMPLES;)
        ticks++;
    return (double)ticks;
}

/* Each sample includes one reading of the counter. The ring has wrapped many times by now. */
static void time_tail(const char *name)
{
    uint32_t histogram[SLOWEST_TICKS + 1] = {0};
    void (*fire)(int count) = find_case(name)->fire;
    double start_ns = now_ns();
    uint64_t start = tdft_counter();
    for (size_t i = 0; i < SAMPLES; i++) {
        uint64_t before = tdft_counter();
        fire(1);
        uint64_t ticks = tdft_counter() - before;
        histogram[ticks < SLOWEST_TICKS ? ticks : SLOWEST_TICKS]++;
    }
    double ns_per_tick = (now_ns() - start_ns) / (double)(tdft_counter() - start);
    printf("%s median: %f\n", name, percentile(histogram, 0.5) * ns_per_tick);
    printf("%s p99.9: %f\n", name, percentile(histogram, 0.999) * ns_per_tick);
    printf("%s p99.99: %f\n", name, percentile(histogram, 0.9999) * ns_per_tick);
}

int main(void)
{
    time_cases();
    time_threads();
    time_tail("small");
    time_tail("floor");
    return 0;
}
