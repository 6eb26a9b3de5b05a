/*
 * A signal handler that finds its thread's lane busy leaves that lane and its chunk to the
 * interrupted writer, and moves the thread to another. Nothing waits for the writer to come back,
 * so a siglongjmp costs one event and leaves one lane behind, which is reused when all are taken.
 */
#ifndef TDFT_RUNTIME_THREADS_TURNS_H
#define TDFT_RUNTIME_THREADS_TURNS_H

#include "runtime/threads/lanes.h"

/* Gives the calling thread a lane that is not busy, or null if it can have no track. */
struct lane *find_idle_lane(void);

#endif
