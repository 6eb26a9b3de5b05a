/*
 * When main has left by pthread_exit, glibc ends the process with the last thread that it counts.
 * The drain thread must be left out, or the process would never end.
 */
#ifndef TDFT_RUNTIME_STREAMING_THREAD_COUNT_H
#define TDFT_RUNTIME_STREAMING_THREAD_COUNT_H

#include <stdbool.h>

/* For the thread that has just made another. False if the count is out of reach. */
bool thread_count_leave_out(void);

/* For the thread that was left out, before it ends. */
void thread_count_rejoin(void);

#endif
