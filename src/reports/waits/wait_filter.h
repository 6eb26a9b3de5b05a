/* What a filter keeps of a wait, which lasts a while and may have no event inside the window. */
#ifndef TDFT_REPORTS_WAITS_WAIT_FILTER_H
#define TDFT_REPORTS_WAITS_WAIT_FILTER_H

#include "analysis/thread_states.h"

/* How much of the time that led up to `end` is inside the window. Negative if none is. */
int64_t length_in_window(const struct filter *filter, struct event_times end, int64_t length_ns);
/* The same for the life of a process. */
int64_t run_in_window(const struct filter *filter, const struct process *process);
/* The same for a thread's unfinished wait. */
int64_t wait_in_window(const struct filter *filter, const struct thread_states *states,
                       const struct seen_thread *thread);
/* Whether the thread has an unfinished wait that passes the whole filter. */
bool keeps_wait(const struct filter *filter, const struct thread_states *states,
                const struct seen_thread *thread);

#endif
