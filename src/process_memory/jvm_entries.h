/* Which entries of a buffer in memory can be trusted. Its writer takes no lock. */
#ifndef TDFT_PROCESS_MEMORY_JVM_ENTRIES_H
#define TDFT_PROCESS_MEMORY_JVM_ENTRIES_H

#include "base/memory.h"

struct sound_event {
    uint64_t ticks;
    size_t start;
    size_t size; /* with the mark that follows a long one */
};

struct history {
    /* Set by the caller. */
    VECTOR(uint8_t) bytes; /* oldest first, and ending with the newest complete entry */
    size_t boundary;       /* before it lies a ring's older part, or else uninitialised memory */
    size_t overwritten;    /* the bytes at the start that are known to have changed */
    uint64_t last_ticks;   /* as the record has it, which is no earlier than the newest entry */
    bool is_being_written;
    bool is_shared; /* threads stamp their events before their turn comes */
    bool big_endian;

    /* Results. */
    VECTOR(struct sound_event) events; /* newest first */
    bool reaches_start;
};

void find_sound_events(struct history *history);
void history_free(struct history *history);

#endif
