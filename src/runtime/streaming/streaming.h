/* Who drains, and when: a scribe or the drain thread, and writers that wait or stand in. */
#ifndef TDFT_RUNTIME_STREAMING_STREAMING_H
#define TDFT_RUNTIME_STREAMING_STREAMING_H

#include "runtime/streaming/drain.h"

/*
 * Not from a signal handler or an allocator. Does nothing unless there is an output. In a
 * guard.
 */
void streaming_start_thread(void);
void streaming_after_fork(void);

/* Called at each change of chunk. True if the writer should take no more room for now. */
bool streaming_is_behind(enum pool_kind pool);

/* Whether a writer that finds no room drops its event, instead of calling streaming_wait. */
bool streaming_drops(void);
void streaming_wait(void);

/* Writes all that is recorded. With an ending, also stops the thread. Returns 0 or an errno. */
int streaming_flush(enum ending ending);

#endif
