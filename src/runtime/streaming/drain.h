/*
 * Moves chunks from the ring to the output files. A chunk stays pinned until it is written, so
 * the stream and the ring together always hold every event. One thread at a time drains: ours if
 * there is one, else whichever writer needs the room. If the process has a scribe, that writes the
 * chunks, and draining only frees those that it has finished with.
 */
#ifndef TDFT_RUNTIME_STREAMING_DRAIN_H
#define TDFT_RUNTIME_STREAMING_DRAIN_H

#include "runtime/ring/pool.h"
#include "runtime/streaming/output.h"
#include "runtime/streaming/scribe_link.h"

/* Opens the outputs that the options ask for. Under the recorder's lock, also in a forked child. */
bool drain_init(bool has_scribe);
void drain_after_fork(void);

bool drain_is_on(enum pool_kind pool);

/* Null unless a scribe writes the stream. */
struct scribe_link *drain_scribe(void);

/* One for each pool. Null unless this process has tried to write a stream itself. */
struct output *drain_outputs(void);

/* Why its own stream could not be opened, or 0. Before the drain thread starts. */
int drain_opening_error(void);

/* Frees the chunks that the scribe has written since the last call. Cheap if there are none. */
void drain_follow_scribe(void);

/* A writer calls these as it opens and leaves chunks, with signals blocked. */
void drain_watch(claim_t claim, enum pool_kind pool);
void drain_note_closed(claim_t claim);

/* Units that are closed and not yet written. */
uint32_t drain_backlog(enum pool_kind pool);

enum drain_depth {
    DRAIN_CLOSED,
    DRAIN_ALL
};

/*
 * In a guard. `ending` is written into the files unless it is ENDING_UNKNOWN. Returns 0 or
 * an errno.
 */
int drain_now(enum drain_depth depth, enum ending ending);

/*
 * A waiter reads the progress first, then checks its condition, and then sleeps. One is woken for
 * each chunk that is freed, and the rest by drain_wake_all.
 */
uint32_t drain_progress(void);
void drain_wait_for_progress(uint32_t seen);
void drain_wake_all(void);

/* For the drain thread, so that it has the files before the program can lose the right to them. */
void drain_open_descriptors(void);

#endif
