/* Finished waits from the wait probe's events, for where its totals cannot be used. */
#ifndef TDFT_REPORTS_WAITS_NATIVE_EVENTS_H
#define TDFT_REPORTS_WAITS_NATIVE_EVENTS_H

#include "analysis/watch.h"
#include "layout/wait_ledgers.h"
#include "model/stack.h"
#include "reader/filter.h"
#include "reader/trace.h"

struct event_total {
    const struct process *process;
    enum wait_kind kind;
    struct stored_stack stack;
    struct wait_total sums; /* its key is not used */
    UT_hash_handle hh;
};

/* A zeroed one is empty. */
struct event_totals {
    struct event_total *all; /* a hash table */
    struct arena arena;
};

/* The events that add_wait_event takes. */
extern const struct watch ends_of_waits[];

/* For an event that starts with a wait's kind and length, and ends with its stack. */
void add_wait_event(struct event_totals *totals, const struct filter *filter,
                    const struct event *event, const struct arguments *arguments);
/* Those that began inside the filter's window or before it, and ended after it. */
void add_waits_past_window(struct event_totals *totals, const struct filter *filter,
                           struct trace *trace);
void event_totals_free(struct event_totals *totals);

#endif
