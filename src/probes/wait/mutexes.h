/* What condition variables need to know of mutexes. */
#ifndef TDFT_PROBES_WAIT_MUTEXES_H
#define TDFT_PROBES_WAIT_MUTEXES_H

#include "probes/wait/holding.h"

/* 0 if it is free, or that is not known. */
uint32_t find_mutex_owner(uint64_t lock);

/* Of enum wait_flag, those that follow from the mutex's attributes. */
uint16_t flags_of_mutex(const pthread_mutex_t *mutex);

/* `error` is what the call gave that may have taken it. `table` may be null. */
void note_mutex_taken(struct thread_table *table, const pthread_mutex_t *mutex, int error,
                      uint64_t site);
void note_mutex_release(const pthread_mutex_t *mutex);

/* What a C11 function gives for an error of its POSIX counterpart. */
int c11_result(int error);

#endif
