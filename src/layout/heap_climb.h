/*
 * When a stack's live bytes reached new highs, however small. A row's steps miss slow growth on a
 * large base. The probe and the reader count by the same functions. Times are steady ones.
 */
#ifndef TDFT_LAYOUT_HEAP_CLIMB_H
#define TDFT_LAYOUT_HEAP_CLIMB_H

#include "layout/heap_ledger.h"

enum {
    CLIMB_SLICES = 32,
    /* So that a few blocks that come and go do not each read the clock. */
    CLIMB_LEAST_FALL = 16 << 10
};

struct heap_climb {
    uint32_t stack;
    uint32_t slices;  /* a bit for each slice of time since `from_ns` that had a new high */
    uint64_t highest; /* 0: it has not begun */
    int64_t from_ns;
    int64_t until_ns;
};

_Static_assert(sizeof(struct heap_climb) == 32, "the format fixes it");

/* A climb begins again after a fall, since a backlog that has drained would hide what follows. */
static inline bool climb_begins_at(const struct heap_climb *climb, uint64_t bytes)
{
    uint64_t fall = climb->highest > bytes ? climb->highest - bytes : 0;
    return climb->highest == 0 ||
           (fall > CLIMB_LEAST_FALL && fall > climb->highest / HEAP_STEP_PART);
}

/* `bytes` are those just after an allocation, so that a realloc is no fall. */
static inline bool climb_is_changed_by(const struct heap_climb *climb, uint64_t bytes)
{
    return bytes > climb->highest || (bytes > 0 && climb_begins_at(climb, bytes));
}

static inline uint64_t climb_length_ns(const struct heap_climb *climb)
{
    return (uint64_t)climb->until_ns - (uint64_t)climb->from_ns;
}

/* A slice is the least power of two of nanoseconds with which they cover the climb. */
static inline int climb_slice_shift(const struct heap_climb *climb)
{
    uint64_t excess = climb_length_ns(climb) / CLIMB_SLICES;
    return excess ? 64 - __builtin_clzll(excess) : 0;
}

static inline uint32_t climb_join_slices(uint32_t slices)
{
    uint32_t joined = 0;
    for (; slices; slices &= slices - 1)
        joined |= 1U << __builtin_ctz(slices) / 2;
    return joined;
}

static inline void climb_note(struct heap_climb *climb, uint64_t bytes, int64_t now_ns)
{
    if (climb_begins_at(climb, bytes)) {
        climb->slices = 0;
        climb->from_ns = climb->until_ns = now_ns;
    }
    int shift = climb_slice_shift(climb);
    if (now_ns > climb->until_ns)
        climb->until_ns = now_ns;
    int new_shift = climb_slice_shift(climb);
    for (; shift < new_shift && climb->slices > 1; shift++)
        climb->slices = climb_join_slices(climb->slices);
    climb->slices |= 1U << (climb_length_ns(climb) >> new_shift);
    climb->highest = bytes;
}

#endif
