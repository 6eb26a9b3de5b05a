#include "analysis/images.h"

#include <stdlib.h>

/* One run has one pid only once, and only a recording that began at a fork names a parent. */
bool follows_by_exec(const struct process *later, const struct process *earlier)
{
    return earlier->summary.pid == later->summary.pid && earlier->clock == later->clock &&
           earlier->summary.ending == ENDING_UNKNOWN && earlier->summary.run_token != 0 &&
           earlier->summary.run_token == later->summary.run_token && !later->summary.parent_pid;
}

/* The probes start first, and no exec of the same program would shed them. */
bool is_recorded_beside(const struct process *later, const struct process *earlier)
{
    return earlier->summary.pid == later->summary.pid && earlier->clock == later->clock &&
           earlier->summary.run_token != 0 &&
           earlier->summary.run_token == later->summary.run_token &&
           process_component(earlier, "probe_map") && !process_component(later, "probe_map") &&
           slice_equals(slice_of(process_property(earlier, "command")),
                        slice_of(process_property(later, "command")));
}

static int by_run_pid_and_start(const void *left, const void *right)
{
    const struct segment_header *a = &(*(const struct process *const *)left)->summary;
    const struct segment_header *b = &(*(const struct process *const *)right)->summary;
    if (a->run_token != b->run_token)
        return COMPARE(a->run_token, b->run_token);
    return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->start_ns, b->start_ns);
}

const struct process **find_earlier_images(const struct model *model)
{
    VECTOR(const struct process *) sorted = {0};
    VECTOR(const struct process *) earlier = {0};
    for (size_t i = 0; i < model->processes.count; i++) {
        VECTOR_APPEND(sorted, model->processes.items[i]);
        VECTOR_APPEND(earlier, NULL);
    }
    VECTOR_SORT(sorted, by_run_pid_and_start);
    for (size_t i = 1; i < sorted.count; i++) {
        if (follows_by_exec(sorted.items[i], sorted.items[i - 1]))
            earlier.items[sorted.items[i]->index] = sorted.items[i - 1];
    }
    free(sorted.items);
    return earlier.items;
}
