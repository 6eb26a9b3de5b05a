/*
 * A process in a container has two pids: its own, which its trace holds, and the one in our /proc,
 * which commands take.
 */
#ifndef TDFT_LIVE_PROCESS_IDS_H
#define TDFT_LIVE_PROCESS_IDS_H

#include "base/memory.h"

#include <sys/types.h>

enum {
    NAMESPACE_NAME_SIZE = 64
};

bool has_proc(void);

/* The last number on that line of its status. */
bool read_status(pid_t pid, const char *key, uint64_t *value);

/* Such as "pid:[4026531836]". Empty if unknown. */
void name_our_pid_namespace(char name[NAMESPACE_NAME_SIZE]);

/* 0 if it cannot be told, as for a container's process before Linux 4.1. */
pid_t own_pid_of(pid_t pid);

struct file_lock {
    pid_t holder;
    dev_t device;
    ino_t inode;
};

typedef VECTOR(struct file_lock) file_locks;

/* The exclusive flock locks of the processes that we can see, whoever owns them. */
void read_file_locks(file_locks *locks);

/* By how much its monotonic clock is ahead of ours, as it can be in a time namespace. */
int64_t clock_lead_of(pid_t pid);

#endif
