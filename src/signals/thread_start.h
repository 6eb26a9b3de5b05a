/* Threads that the program starts begin here, and then go on to its function. */
#ifndef TDFT_SIGNALS_THREAD_START_H
#define TDFT_SIGNALS_THREAD_START_H

#include "base/c11_threads.h"

#include <pthread.h>
#include <stdbool.h>

struct thread_watch {
    void (*on_start)(void); /* on the new thread */
    /* Around its creation. The second is called only if the first returns true. */
    bool (*before)(void);
    void (*after)(void);
};

int create_watched_thread(const struct thread_watch *watch, __typeof__(&pthread_create) create,
                          pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int create_watched_c11_thread(const struct thread_watch *watch, __typeof__(&thrd_create) create,
                              thrd_t *thread, thrd_start_t run, void *argument);

#endif
