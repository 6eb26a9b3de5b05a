/* What each element of a log means. Only their order counts, since any end tag may be missing. */
#ifndef TDFT_JVM_FILES_VERBOSEGC_ENTRIES_H
#define TDFT_JVM_FILES_VERBOSEGC_ENTRIES_H

#include "jvm_files/verbosegc/elements.h"
#include "model/gc_log.h"

/* A zeroed one with a log is ready. */
struct entries {
    struct gc_log *log;
    struct gc_place place; /* of the latest entry, but with the line of the latest element */
    struct gc_pause pause;
    bool is_pausing;
    bool has_kickoff; /* whose pause has not come yet */
    enum {
        HEAP_IGNORED,
        HEAP_BEFORE,
        HEAP_AFTER
    } next_heap;
};

void take_element(struct entries *entries, const struct element *element);

#endif
