/* Prints the nanoseconds that a fault takes which its handler jumps out of, and those of a thread.
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

enum {
    FAULTS = 200000,
    THREADS = 5000
};

static sigjmp_buf recovery;
static int *volatile null;

static double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void jump_out(int number)
{
    siglongjmp(recovery, number);
}

static void fault(void)
{
    if (!sigsetjmp(recovery, 1))
        *null = 0; /* NOLINT(clang-analyzer-core.NullDereference): it is what is measured */
}

static void *do_nothing(void *unused)
{
    return unused;
}

int main(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = jump_out}, NULL);
    double start = now_ns();
    for (int i = 0; i < FAULTS; i++)
        fault();
    printf("fault %f\n", (now_ns() - start) / FAULTS);

    start = now_ns();
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, do_nothing, NULL) != 0)
            return 1;
        pthread_join(thread, NULL);
    }
    printf("thread %f\n", (now_ns() - start) / THREADS);
    return 0;
}
