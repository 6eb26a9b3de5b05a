/*
 * Drops the events whose argument is outside a range, by a look at their stored bytes. It runs on
 * the thread that reads, and so spares copying and decoding them. Where in doubt, it keeps an
 * event.
 */
#ifndef TDFT_SQL_RANGE_CHECK_H
#define TDFT_SQL_RANGE_CHECK_H

#include "model/model.h"

/* The rest starts as zeros. free(plans.items) releases it. */
struct range_check {
    const char *argument;
    int64_t lowest;
    int64_t highest;
    VECTOR(struct range_plan) plans; /* by tracepoint */
};

/* Moves the events that may be in range to the front, and counts them. Losses are dropped. */
size_t range_check_keep(struct range_check *check, const struct event **events, size_t count);

#endif
