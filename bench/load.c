/* Usage: load THREADS EVENTS_EACH. Fires the event with five arguments, to stream and to read. */
#include "cases.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREAD_LIMIT = 2000
};

static fire_fn *fire_five;
static int events_each;
static pthread_barrier_t all_started;

void add_case(const char *name, fire_fn *fire, void (*settle)(void))
{
    (void)settle;
    if (strstr(name, "five"))
        fire_five = fire;
}

static void *work(void *first)
{
    pthread_barrier_wait(&all_started);
    fire_five(*(const int *)first, events_each);
    return NULL;
}

int main(int argc, char **argv)
{
    static pthread_t threads[THREAD_LIMIT];
    static int firsts[THREAD_LIMIT];
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > THREAD_LIMIT)
        return 2;
    events_each = (int)strtol(argv[2], NULL, 10);
    pthread_barrier_init(&all_started, NULL, (unsigned)count);
    for (int i = 0; i < count; i++) {
        /* Each thread starts at another set of arguments. */
        firsts[i] = i * (ARGUMENT_SETS / 8 + 1);
        pthread_create(&threads[i], NULL, work, &firsts[i]);
    }
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
