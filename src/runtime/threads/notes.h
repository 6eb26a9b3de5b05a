/* The runtime's own records among a lane's events: who writes, and by which clock. */
#ifndef TDFT_RUNTIME_THREADS_NOTES_H
#define TDFT_RUNTIME_THREADS_NOTES_H

#include "layout/records.h"
#include "runtime/threads/lanes.h"

/* Without room for it, closes the lane so that the next chunk's header says the same. */
bool append_note(struct lane *lane, const struct record_draft *draft);

/* Notes the calling thread's id and name in the lane if either has changed. */
void lane_set_thread(struct lane *lane, uint64_t thread);

/* The same with no system call, where the kernel's name is known. An alias goes before either. */
void lane_set_named_thread(struct lane *lane, uint64_t thread, const char *name);

/* The record of the track's thread and its whole name. */
struct record_draft draft_thread_note(const struct track *track);

/* Moves the lane to the current clock line. Returns the present, in ticks on it. In a guard. */
uint64_t lane_take_line(struct lane *lane);

/* The same, with the chores that are due once in a line's time. It needs no guard. */
uint64_t renew_clock(struct lane *lane);

#endif
