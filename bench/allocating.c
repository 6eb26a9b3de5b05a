/*
 * Allocates and frees beneath 16 frames, by 64 different paths, and keeps 10,000 blocks live.
 * Usage: bench_allocating THREADS COUNT
 */
#include <pthread.h>
#include <stdlib.h>

enum {
    /* With libc's two, the thread's own and the allocating one, these make 16. */
    OWN_LEVELS = 12,
    PATH_COUNT = 64,
    LIVE_COUNT = 10000,
    THREAD_LIMIT = 64
};

#define NO_TAIL_CALL(mark) __asm__ __volatile__("" : : "i"(mark) : "memory")

static long count;

/* NOLINTNEXTLINE(misc-no-recursion): the frames are what is wanted */
__attribute__((noinline)) static void *descend(int levels, long path, size_t size)
{
    void *block;
    if (levels == 0) {
        block = malloc(size);
        NO_TAIL_CALL(0);
    } else if (path % 2) {
        block = descend(levels - 1, path / 2, size);
        NO_TAIL_CALL(1);
    } else {
        block = descend(levels - 1, path / 2, size);
        NO_TAIL_CALL(2);
    }
    return block;
}

static void *allocate_and_free(void *unused)
{
    void *live[LIVE_COUNT] = {0};
    for (long i = 0; i < count; i++) {
        free(live[i % LIVE_COUNT]);
        live[i % LIVE_COUNT] = descend(OWN_LEVELS, i % PATH_COUNT, (size_t)(16 + i % 241));
    }
    for (size_t i = 0; i < LIVE_COUNT; i++)
        free(live[i]);
    return unused;
}

int main(int word_count, char **words)
{
    long thread_count = word_count == 3 ? strtol(words[1], NULL, 10) : 0;
    if (thread_count < 1 || thread_count > THREAD_LIMIT)
        return EXIT_FAILURE;
    count = strtol(words[2], NULL, 10);
    pthread_t threads[THREAD_LIMIT];
    for (long i = 0; i < thread_count; i++) {
        if (pthread_create(&threads[i], NULL, allocate_and_free, NULL) != 0)
            return EXIT_FAILURE;
    }
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    return EXIT_SUCCESS;
}
