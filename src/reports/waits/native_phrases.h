/* Native threads, locks and waits in words. All texts live as long as the section. */
#ifndef TDFT_REPORTS_WAITS_NATIVE_PHRASES_H
#define TDFT_REPORTS_WAITS_NATIVE_PHRASES_H

#include "analysis/deadlocks.h"
#include "reports/common/section.h"

struct named_stack {
    const char *const *frames; /* ends with null */
    const char *site; /* the innermost frame of the program's own, with its line; or null */
};

struct named_stack name_stack(struct section *section, struct stack_walk *walk);
struct named_stack name_site(struct section *section, const struct process *process, uint64_t site);

/* Adds each frame with its line. Returns how many come before the first of the program's own. */
size_t spell_site(struct section *section, const struct process *process, uint64_t site,
                  text_list *lines);

/* The first few frames of the program's own, with their lines. Null if there is at most one. */
const char *told_callers(struct section *section, const struct process *process, uint64_t site,
                         size_t limit);

/* Such as `mutex cache_lock` or `fd 3`. Null if the wait has no object. */
const char *awaited_object(struct section *section, const struct process *process,
                           const struct current_wait *wait);

/* Such as `"a" waits in f (x.c:3) for mutex m, which "b" took in g (x.c:9)`. */
const char *told_obstacle(struct section *section, const struct thread_states *states,
                          const struct obstacle *obstacle);
/* The same for any thread that waits, with its first obstacle if it has one. */
const char *told_wait(struct section *section, const struct wait_graph *graph,
                      const struct seen_thread *thread);
/* The steps of a deadlock, with no full stop. */
const char *told_deadlock(struct section *section, const struct thread_states *states,
                          const struct deadlock *deadlock);

#endif
