/* A running process's memory, read from outside. The process is neither stopped nor attached to. */
#ifndef TDFT_LIVE_PROCESS_SPACE_H
#define TDFT_LIVE_PROCESS_SPACE_H

#include "process_memory/address_space.h"

#include <sys/types.h>

struct process_space {
    struct address_space base;
    pid_t pid;
    int folder;        /* its own under /proc, which cannot pass to another process */
    int memory;        /* -1 unless process_vm_readv was refused */
    int page_map;      /* -1 if there is none */
    char *engine_path; /* of OpenJ9's trace library, if that is mapped */
    bool has_openj9;
    bool has_other_jvm;
};

/* Returns an errno, or 0. Close it either way. */
int process_space_open(struct process_space *process, pid_t pid);
void process_space_close(struct process_space *process);

/* Why its memory may not be read, as far as that can be told, and what would allow it. */
void explain_refusal(struct sink *out, const struct process_space *process);

/* For one whose memory may not be read. False only if what all users can see rules it out. */
bool may_be_openj9(const struct process_space *process);

bool is_trace_engine(const char *path);

#endif
