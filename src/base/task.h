/* Processes and threads, as the kernel knows them. Safe in a signal handler. */
#ifndef TDFT_BASE_TASK_H
#define TDFT_BASE_TASK_H

#include "base/kernel_call.h"

#include <sys/types.h>

/* Before 2.25, glibc's getpid gives the parent's in a child of a bare clone. */
static inline pid_t calling_process(void)
{
    return (pid_t)call_kernel(SYS_getpid, 0, 0, 0, 0);
}

static inline pid_t calling_thread(void)
{
    return (pid_t)call_kernel(SYS_gettid, 0, 0, 0, 0);
}

/*
 * Opens one of this thread's files in /proc for reading. It gives -1 on failure, and keeps errno.
 */
int open_thread_file(const char *name);

/* As read_small_file, for a file in any process's folder in /proc. */
ssize_t read_process_file(pid_t pid, const char *name, char *buffer, size_t capacity);

#endif
