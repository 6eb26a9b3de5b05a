/* The shape of the heap's growth, from what survived each collection. */
#ifndef TDFT_REPORTS_GC_GROWTH_H
#define TDFT_REPORTS_GC_GROWTH_H

#include "model/gc_pause.h"

struct growth {
    enum {
        GROWTH_UNSEEN, /* too few collections, or the heap was already this full */
        GROWTH_UNEVEN,
        GROWTH_STEADY,
        GROWTH_SUDDEN
    } shape;
    size_t collections;
    /* Null without collections. A sudden rise came after `from`, and a steady one began there. */
    const struct gc_pause *first, *from, *last;
    const struct gc_pause *reached; /* where the rise ended: `last`, unless it lay level for long */
    double from_bytes;
    bool goes_on; /* it has not levelled off */
};

/* Of the pauses that began by `end_ns`. They are in order of time. */
struct growth growth_until(const gc_pause_list *pauses, int64_t end_ns);

/* Those that cleared the old generation too. After any other, its garbage looks like growth. */
gc_pause_list thorough_pauses(const gc_pause_list *pauses);

#endif
