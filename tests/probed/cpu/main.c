#include "cases.h"

#include <dlfcn.h>

static int64_t worked_us;

void fail(const char *condition)
{
    perror(condition);
    _exit(1);
}

int64_t thread_time_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void count_as_work(int64_t us)
{
    __atomic_fetch_add(&worked_us, us, __ATOMIC_RELAXED);
}

/* It seldom reads the clock, since on a busy machine that makes it yield between ticks. */
void work(int ms)
{
    int64_t start = thread_time_us();
    errno = EDOM;
    while (thread_time_us() < start + ms * 1000) {
        for (volatile int spin = 0; spin < 50000 * ms && spin < 3000000; spin++)
            continue;
    }
    CHECK(*(volatile int *)&errno == EDOM);
    count_as_work(thread_time_us() - start);
}

void *work_in_thread(void *ms)
{
    work((int)(intptr_t)ms);
    return NULL;
}

void run_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, argument) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

char *guarded_stack(size_t size)
{
    size_t guard = 1 << 16;
    char *start = mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(start + guard, size, PROT_READ | PROT_WRITE) == 0);
    return start + guard;
}

void handle(int number, void (*handler)(int), int flags)
{
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL) ==
          0);
}

int main(int count, char **words)
{
    void (*chosen)(void) = NULL;
    *(void **)&chosen = count == 2 ? dlsym(RTLD_DEFAULT, words[1]) : NULL;
    CHECK(chosen);
    chosen();
    printf("%lld\n", (long long)(worked_us / 1000));
    return 0;
}
