/* Prints the nanoseconds of a clock read, and of an uncontended lock and unlock of each kind. */
#include <tdftrace/generated.h>

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    BATCHES = 50,
    BATCH_SIZE = 100000
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;

static void read_clock(void)
{
    static volatile uint64_t ticks;
    ticks = tdft_counter();
    (void)ticks;
}

static void use_mutex(void)
{
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
}

static void use_rwlock(void)
{
    pthread_rwlock_rdlock(&rwlock);
    pthread_rwlock_unlock(&rwlock);
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The best batch is the one that nothing else disturbed. */
static void measure(const char *name, void (*step)(void))
{
    double best = 1e9;
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = now_ns();
        for (int i = 0; i < BATCH_SIZE; i++)
            step();
        double each = (now_ns() - start) / BATCH_SIZE;
        best = each < best ? each : best;
    }
    printf("%s %f\n", name, best);
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    measure("clock", read_clock);
    /* glibc leaves out the atomic instructions until there is a second thread. */
    measure("lone_mutex", use_mutex);
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    measure("mutex", use_mutex);
    measure("rwlock", use_rwlock);
}
