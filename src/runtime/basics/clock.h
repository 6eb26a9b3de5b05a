/*
 * Counter ticks to steady time. The process shares one line at a time, valid for a window of at
 * most half a second. Each thread copies it into its chunk, so chunks decode alone and agree.
 */
#ifndef TDFT_RUNTIME_BASICS_CLOCK_H
#define TDFT_RUNTIME_BASICS_CLOCK_H

#include "layout/format.h"

#include <stdbool.h>

struct clock_line {
    uint64_t origin;
    uint64_t window;
    struct clock_record record;
    int64_t wall_offset_ns; /* changes only when the system clock steps */
};

void clock_init(void);
void clock_after_fork(void);

bool clock_uses_counter(void);
uint64_t clock_ticks(void);

/* Wall time less steady time, now. */
int64_t clock_wall_offset(void);

/* Gives a line that covers the present, and the present in ticks since its origin. In a guard. */
uint64_t clock_current_line(struct clock_line *line);

#endif
