/* The ways in which threads start and end. */
#include "../../programs/older_libc.h"
#include "cases.h"

#include <aio.h>
#include <fcntl.h>
#include <semaphore.h>
#include <sys/resource.h>

static sem_t done;

static void wait_until_done(void)
{
    CHECK(sem_wait(&done) == 0);
}

#if HAS_C11_THREADS
static int work_in_c11_thread(void *unused)
{
    (void)unused;
    work(WORK_MS);
    return -7;
}

void c11_thread(void)
{
    thrd_t thread;
    int result;
    CHECK(thrd_create(&thread, work_in_c11_thread, NULL) == thrd_success);
    CHECK(thrd_join(thread, &result) == thrd_success && result == -7);
}
#endif

static void work_when_notified(union sigval ms)
{
    work(ms.sival_int);
    sem_post(&done);
    pause();
}

static const struct sigevent notification = {.sigev_notify = SIGEV_THREAD,
                                             .sigev_notify_function = work_when_notified,
                                             .sigev_value.sival_int = WORK_MS};

void timer_thread(void)
{
    timer_t timer;
    struct sigevent event = notification;
    CHECK(sem_init(&done, 0, 0) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
    wait_until_done();
}

void aio_thread(void)
{
    static char byte;
    static struct aiocb request = {.aio_buf = &byte, .aio_nbytes = 1};
    request.aio_fildes = open("/dev/zero", O_RDONLY);
    request.aio_sigevent = notification;
    CHECK(sem_init(&done, 0, 0) == 0 && aio_read(&request) == 0);
    wait_until_done();
}

void short_threads(void)
{
    for (int i = 0; i < 600; i++)
        run_thread(work_in_thread, (void *)1);
}

static void work_at_end(void *ms)
{
    work_in_thread(ms);
}

static void *set_key(void *key)
{
    pthread_setspecific(*(pthread_key_t *)key, (void *)WORK_MS);
    return NULL;
}

void key_destructor(void)
{
    pthread_key_t key;
    CHECK(pthread_key_create(&key, work_at_end) == 0);
    run_thread(set_key, &key);
}

static void *end_somehow(void *way)
{
    if (way == (void *)1)
        pthread_exit(NULL);
    if (way == (void *)2 && pthread_cancel(pthread_self()) == 0)
        pause();
    return NULL;
}

static int lines_in(const char *path)
{
    int count = 0;
    FILE *file = fopen(path, "r");
    for (int letter; file && (letter = getc(file)) != EOF;)
        count += letter == '\n';
    if (file)
        fclose(file);
    return count;
}

void many_threads(void)
{
    int before = lines_in("/proc/self/maps") + lines_in("/proc/self/timers");
    for (intptr_t i = 0; i < 3000; i++)
        run_thread(end_somehow, (void *)(i % 3));
    CHECK(lines_in("/proc/self/maps") + lines_in("/proc/self/timers") < before + 100);
}

void no_timers(void)
{
    CHECK(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0}) == 0);
    run_thread(work_in_thread, (void *)WORK_MS);
}

void long_system_calls(void)
{
    size_t size = 64 << 20;
    char *buffer = guarded_stack(size);
    int fd = open("/dev/urandom", O_RDONLY);
    while (thread_time_us() < 1000 * WORK_MS)
        CHECK(read(fd, buffer, size) == (ssize_t)size);
    count_as_work(thread_time_us());
}
