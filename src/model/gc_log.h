/* What a verbose GC log says, for one unbroken run of entries in one file. */
#ifndef TDFT_MODEL_GC_LOG_H
#define TDFT_MODEL_GC_LOG_H

#include "model/gc_pause.h"

struct gc_log {
    uint32_t file; /* an index of the model's */
    uint64_t pid;  /* from the JVM's arguments; 0 if they do not say */
    /* A log has local times and no zone. They are read as if they were UTC. */
    bool has_start; /* it begins with the JVM's own start */
    int64_t local_first_ns;
    int64_t local_last_ns;
    /* Its entries are numbered through the JVM's life, also across rotated files. */
    uint64_t first_id;
    uint64_t last_id;
    /* A hash of the JVM's arguments, which each rotated file repeats; 0 if it has none. */
    uint64_t arguments_hash;
    double heap_limit; /* in bytes; 0 if it does not say */

    /* Like the above, but without the opening entry that each rotated file may repeat. */
    uint64_t first_event_id;   /* 0 if it has nothing else */
    struct period local_whole; /* in which no pause is cut short at its end */
    size_t unfinished_pauses;
    gc_pause_list pauses;
    gc_incidental_list incidentals;
};

void gc_log_destroy(struct gc_log *log);

#endif
