/*
 * Counter ticks to steady time. The process shares one line at a time, valid for a window of at
 * most half a second. Each thread copies it into its chunk, so chunks decode alone and agree.
 */
#ifndef TDFT_RUNTIME_BASICS_CLOCK_H
#define TDFT_RUNTIME_BASICS_CLOCK_H

#include "base/calendar.h"
#include "layout/format.h"

#include <tdftrace/generated.h>
#include <time.h>

struct clock_line {
    uint64_t origin;
    uint64_t window;
    struct clock_record record;
    int64_t wall_offset_ns; /* changes only when the system clock steps */
};

void clock_init(void);
void clock_after_fork(void);

/* Set once, by clock_init. */
TDFT_LOCAL extern bool clock_is_counter;

static inline bool clock_uses_counter(void)
{
    return clock_is_counter;
}

static inline uint64_t clock_ticks(void)
{
    if (clock_is_counter)
        return tdft_counter();
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Wall time less steady time, now. */
int64_t clock_wall_offset(void);

/* Gives a line that covers the present, and the present in ticks since its origin. In a guard. */
uint64_t clock_current_line(struct clock_line *line);

#endif
