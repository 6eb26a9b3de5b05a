/*
 * The kernel tells nobody that a thread was renamed, so the thread asks: at its second event, then
 * each time that its age has doubled, whenever it renews its clock, and when it ends.
 */
#ifndef TDFT_RUNTIME_THREADS_RENAMING_H
#define TDFT_RUNTIME_THREADS_RENAMING_H

#include "runtime/threads/lanes.h"

/* For a thread that has just been given a track. */
void renaming_watch(struct track *track);

/* Notes the calling thread's name, if that is due by these ticks on the lane's line. */
void renaming_check(struct lane *lane, uint64_t ticks);

#endif
