/* Which thread holds up which. */
#ifndef TDFT_ANALYSIS_WAIT_GRAPH_H
#define TDFT_ANALYSIS_WAIT_GRAPH_H

#include "analysis/thread_states.h"

enum obstacle_kind {
    OBSTACLE_HOLDER,
    OBSTACLE_JOINED,
    OBSTACLE_WRITER, /* who waits for the same lock, and goes first */
};

/* Why an obstacle may not be there, or may not stay. */
enum wait_doubt {
    NO_WAIT_DOUBT,
    WAIT_DOUBT_UNLISTED,  /* the owner's table lacks the lock */
    WAIT_DOUBT_RIVALS,    /* several tables list it */
    WAIT_DOUBT_PASSED,    /* a thread that does not hold it may release it */
    WAIT_DOUBT_IN_PARENT, /* the owner seems to have been left behind by a fork */
    WAIT_WILL_PASS,       /* it has a deadline, or has only just begun */
};

struct obstacle {
    enum obstacle_kind kind;
    enum wait_doubt doubt;
    const struct seen_thread *waiter;
    const struct seen_thread *thread; /* null for WAIT_DOUBT_IN_PARENT */
    const struct lock_hold *hold;     /* may be null */
};

typedef VECTOR(struct obstacle) obstacle_list;

struct wait_graph {
    struct thread_states states;
    obstacle_list *obstacles; /* by thread */
};

void build_wait_graph(struct wait_graph *graph, const struct process *process,
                      const struct census *census);
void wait_graph_free(struct wait_graph *graph);

#endif
