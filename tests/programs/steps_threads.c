/* Steps with threads. */
#include "steps.h"

#include <fcntl.h>
#include <semaphore.h>
#include <sys/mman.h>

static long ticks_each;
static sem_t has_ticked;

static void *tick_and_end(void *unused)
{
    for (long i = 0; i < ticks_each; i++)
        tick();
    return unused;
}

static void *tick_with_the_others(void *barrier)
{
    pthread_barrier_wait(barrier);
    return tick_and_end(NULL);
}

static void threads(const char *count_and_ticks)
{
    static pthread_t started[10000];
    static pthread_barrier_t all_started;
    long count = number(count_and_ticks);
    ticks_each = second_number(count_and_ticks);
    pthread_barrier_init(&all_started, NULL, (unsigned)count);
    for (long i = 0; i < count; i++)
        started[i] = start_thread(tick_with_the_others, &all_started);
    for (long i = 0; i < count; i++)
        pthread_join(started[i], NULL);
}

static void short_threads(const char *count)
{
    ticks_each = 1;
    for (long i = number(count); i > 0; i--)
        pthread_join(start_thread(tick_and_end, NULL), NULL);
}

static void *tick_and_block(void *unused)
{
    pthread_setname_np(pthread_self(), "sleeper");
    tick_and_end(NULL);
    sem_post(&has_ticked);
    for (;;)
        pause();
    return unused;
}

static void blocked_threads(const char *count_and_ticks)
{
    ticks_each = second_number(count_and_ticks);
    sem_init(&has_ticked, 0, 0);
    for (long i = number(count_and_ticks); i > 0; i--) {
        pthread_detach(start_thread(tick_and_block, NULL));
        sem_wait(&has_ticked);
    }
}

struct progress {
    uint64_t thread;
    uint64_t finished;
    uint64_t padding[6];
};

static void *tick_for_ever(void *argument)
{
    struct progress *progress = argument;
    __atomic_store_n(&progress->thread, (uint64_t)gettid(), __ATOMIC_RELAXED);
    for (;;)
        __atomic_store_n(&progress->finished, tick(), __ATOMIC_RELEASE);
    return NULL;
}

/* The file "progress" shows how many ticks each has finished, whenever the process dies. */
static void busy_threads(const char *count)
{
    size_t size = (size_t)number(count) * sizeof(struct progress);
    int fd = open("progress", O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(fd >= 0 && ftruncate(fd, (off_t)size) == 0, "progress");
    struct progress *progress = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    for (long i = 0; i < number(count); i++)
        pthread_detach(start_thread(tick_for_ever, &progress[i]));
}

static void note_at_thread_end(void *text)
{
    Trc_T_note((const char *)text);
}

static void *leave_destructor(void *unused)
{
    static pthread_key_t key;
    pthread_key_create(&key, note_at_thread_end);
    pthread_setspecific(key, "thread destructor");
    return unused;
}

static void thread_destructor(const char *unused)
{
    (void)unused;
    pthread_join(start_thread(leave_destructor, NULL), NULL);
}

static void *tick_later(void *unused)
{
    usleep(50000);
    tick_and_end(NULL);
    printf("last thread");
    return unused;
}

static void main_leaves(const char *count)
{
    ticks_each = number(count);
    pthread_detach(start_thread(tick_later, NULL));
    pthread_exit(NULL);
}

const struct step thread_steps[] = {
    {"threads", threads},
    {"short_threads", short_threads},
    {"blocked_threads", blocked_threads},
    {"busy_threads", busy_threads},
    {"thread_destructor", thread_destructor},
    {"main_leaves", main_leaves},
    {0},
};
