/* A library whose constructor, which runs before the probe's, uses 200 ms in each of two threads.
 */
#include <pthread.h>
#include <time.h>

static void *early_work(void *unused)
{
    for (struct timespec used = {0}; used.tv_nsec < 200000000;) {
        for (volatile int spin = 0; spin < 3000000; spin++)
            continue;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
    return unused;
}

__attribute__((constructor)) static void start_early(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, early_work, NULL) == 0)
        pthread_join(thread, early_work(NULL));
}
