/*
 * A track is one thread's run of chunks. A thread may trace up to its very end, so others free it
 * later.
 */
#ifndef TDFT_RUNTIME_THREADS_TRACKS_H
#define TDFT_RUNTIME_THREADS_TRACKS_H

#include "runtime/basics/cache_line.h"
#include "runtime/threads/alias.h"
#include "runtime/threads/lanes.h"

enum {
    LANES_PER_TRACK = 8
};

struct track {
    NEW_CACHE_LINE struct lane lanes[LANES_PER_TRACK];
    uint32_t owner; /* a thread id, or one of the states in tracks.c; a reserved track's lock */
    uint32_t number;
    uint64_t thread;
    char name[ALIAS_NAME_SIZE]; /* zeros fill at least what a chunk's header takes */
    enum pool_kind pool;
    uint64_t turns;       /* how often a signal handler has taken over */
    uint64_t first_ticks; /* the counter when the thread got it */
    /* Only in a reserved track. */
    uint64_t latest_ticks;
    struct track *sibling; /* the next to try without a guard */
};

bool tracks_init(uint32_t unit_count);

/* RESERVED_TRACKS of them, which belong to no thread. */
struct track *reserved_tracks(void);

/* Gives the calling thread a track, or null if there is none to be had. In a guard. */
struct track *tracks_attach(void);

/* Frees the tracks of ended threads among the next `count`, if room is short. In a guard. */
void tracks_sweep(uint32_t count);

/* Looks at all tracks, but not again for a while. In a guard. */
void tracks_sweep_all(void);

/* A thread that ends does this, so that the next one's first event need not. In a guard. */
void tracks_prepare_for_next(void);

uint32_t next_track_number(void);
#endif
