/* Tells the probes of each thread's start and end, on that thread. */
#ifndef TDFT_PROBES_THREADS_THREAD_LIFE_H
#define TDFT_PROBES_THREADS_THREAD_LIFE_H

#include <stdbool.h>

bool threads_are_watched(void);

/* Does nothing the second time. The end follows by itself, unless the whole process ends first. */
void note_thread_start(void);
/* For a thread that is to go on unwatched. */
void note_thread_end(void);

#endif
