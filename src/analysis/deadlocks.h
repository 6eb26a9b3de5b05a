/* The waits of a native process that can never end. */
#ifndef TDFT_ANALYSIS_DEADLOCKS_H
#define TDFT_ANALYSIS_DEADLOCKS_H

#include "analysis/wait_graph.h"

struct deadlock {
    /* The shortest cycle through its longest waiter, or one wait for an owner that is gone. */
    obstacle_list steps;
    /*
     * One obstacle for each waiter that is in this or any other deadlock, those of `steps` first.
     */
    obstacle_list members;
    size_t threads_behind;
    enum wait_doubt doubt;
};

/* False if there is none. A certain one is preferred. */
bool find_deadlock(const struct wait_graph *graph, struct deadlock *deadlock);
void deadlock_free(struct deadlock *deadlock);

#endif
