/* What the kernel says of memory in our control group, which a child shares. */
#ifndef TDFT_LIVE_MEMORY_GROUP_H
#define TDFT_LIVE_MEMORY_GROUP_H

#include <stdbool.h>
#include <stdint.h>

struct memory_figures {
    bool has_kill_count;
    bool is_of_machine; /* there is no memory cgroup, so the count is of all processes */
    uint64_t kill_count;
    uint64_t limit; /* the lowest of the group and those above it; 0 if there is none */
    uint64_t peak;  /* in the group's whole life; 0 if unknown */
};

struct memory_figures read_memory_figures(void);

#endif
