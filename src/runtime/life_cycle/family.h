/*
 * A process among its forked children. A child may give up its rights, its root folder or its
 * descriptors before its first event. So it makes its recorder file at the fork, as a spare, and
 * hands that to the collector if there is one.
 */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_FAMILY_H
#define TDFT_RUNTIME_LIFE_CYCLE_FAMILY_H

#include <stdbool.h>

/* Once the options are known. Under `tdftrace run -o`, it hands over the first ring. */
void family_join(void);

/* In a new child, while it still holds its parent's ring. */
void family_enter_child(bool has_started);

/* In the parent, after each fork. In a guard. */
void family_note_fork(void);

/* Once the ring is laid out: leaves the stream to a scribe, or else opens it. */
void family_start_stream(void);

/* For a process that writes its own stream. Under the recorder's lock, and not in a handler. */
void family_start_collector(void);

/* At a normal exit. */
void family_leave(void);

#endif
