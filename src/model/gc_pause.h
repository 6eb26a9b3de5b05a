/* What a collector did, whether a trace or a verbose GC log tells it. */
#ifndef TDFT_MODEL_GC_PAUSE_H
#define TDFT_MODEL_GC_PAUSE_H

#include "base/calendar.h"
#include "base/memory.h"

#include <math.h>

/* The first thing that happened in a pause. */
enum gc_cause {
    GC_UNEXPLAINED,
    GC_ALLOCATION_FAILURE,
    GC_EXPLICIT_REQUEST,
    GC_CONCURRENT_MARK,
    GC_CONCURRENT_KICKOFF,
    GC_TAXATION,
    GC_QUANTUM,
};

/* From metronome's words for why it ran a whole cycle in one pause. */
static inline enum gc_cause gc_cause_of_reason(struct slice reason)
{
    if (slice_is(reason, "out of memory"))
        return GC_ALLOCATION_FAILURE;
    return slice_is(reason, "system GC") ? GC_EXPLICIT_REQUEST : GC_UNEXPLAINED;
}

enum gc_kind {
    GC_SCAVENGE = 1 << 0,
    GC_GLOBAL = 1 << 1,
    GC_PARTIAL = 1 << 2,
    GC_MARK_STEP = 1 << 3,
};

/* In bytes; NaN where the source does not say. */
struct heap {
    double used;
    double total;
};

/* Where and when something was recorded. */
struct gc_place {
    int64_t time_ns;   /* wall time, which is only for showing */
    int64_t steady_ns; /* in a log that has just been read, both are its local time */
    uint32_t file;     /* an index of the model's */
    uint32_t line;     /* 0 in a trace */
    uint64_t id;       /* of a log's entry */
};

/* One stop of the world, which may hold several collections, or none. */
struct gc_pause {
    struct gc_place start;
    /* Metronome's log gives its quanta only in groups. All other pauses are a group of one. */
    uint32_t count;
    int64_t length_ns; /* of all in the group */
    int64_t longest_ns;
    int64_t interval_ns; /* since the one before began, on the JVM's own clock; 0 if unknown */
    double wait_ns;      /* for threads to stop, before the pause; NaN if unknown */
    enum gc_cause cause;
    unsigned kinds;
    double used_before;
    struct heap after;
    double survived; /* the bytes in use after its last collection, before anything is allocated */
};

static inline struct gc_pause gc_pause_at(struct gc_place start)
{
    return (struct gc_pause){.start = start,
                             .count = 1,
                             .wait_ns = NAN,
                             .used_before = NAN,
                             .after = {NAN, NAN},
                             .survived = NAN};
}

static inline struct period gc_pause_period(const struct gc_pause *pause)
{
    int64_t start_ns = pause->start.steady_ns;
    return (struct period){start_ns, shifted_ns(start_ns, pause->length_ns)};
}

/* Whatever else is counted. */
struct gc_incidental {
    struct gc_place place;
    enum gc_happening {
        GC_MARKED, /* for these four phases, the amount is their length in ns */
        GC_SWEPT,
        GC_COMPACTED,
        GC_UNLOADED,
        GC_KICKED_OFF,
        GC_EXPANDED, /* for these three, it is bytes */
        GC_CONTRACTED,
        GC_FAILED_TO_ALLOCATE,
        GC_RAN_OUT,  /* an allocation failed, and metronome's log does not give its size */
        GC_TROUBLED, /* the amount is the number of the j9mm tracepoint that shows it */
        GC_WAS_EXCESSIVE,
        GC_GAVE_UP, /* the next allocation is made to fail, since collecting takes too much time */
    } what;
    double amount;
    const char *name; /* of a failed allocation's space, or a trouble's tracepoint; may be null */
    bool is_from_snap;
    bool is_stray; /* a Snap kept it by chance, from a time whose pauses are not on record */
};

static inline bool gc_is_resize(const struct gc_incidental *incidental)
{
    return incidental->what == GC_EXPANDED || incidental->what == GC_CONTRACTED;
}

static inline bool gc_is_refusal(const struct gc_incidental *incidental)
{
    return incidental->what == GC_FAILED_TO_ALLOCATE || incidental->what == GC_RAN_OUT;
}

static inline bool gc_is_failure(const struct gc_incidental *incidental)
{
    return gc_is_refusal(incidental) || incidental->what == GC_GAVE_UP;
}

/* Sorts both of the above, which begin with their place. A log's times alone are too coarse. */
static inline int by_gc_place(const void *left, const void *right)
{
    const struct gc_place *a = left;
    const struct gc_place *b = right;
    int order = COMPARE(a->steady_ns, b->steady_ns);
    order = order ? order : COMPARE(a->id, b->id);
    return order ? order : COMPARE(a->line, b->line);
}

typedef VECTOR(struct gc_pause) gc_pause_list;
typedef VECTOR(struct gc_incidental) gc_incidental_list;

#endif
