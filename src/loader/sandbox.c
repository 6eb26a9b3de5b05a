#include "loader/sandbox.h"

#include "base/slice.h"
#include "base/task.h"

#include <sys/syscall.h>
#include <unistd.h>

/* With bare system calls, since the probes stand in front of libc's. */
uint64_t sandbox_depth(void)
{
    char status[4096];
    int fd = open_thread_file("status");
    if (fd < 0)
        return UINT64_MAX;
    long size = syscall(SYS_read, fd, status, sizeof status);
    syscall(SYS_close, fd);
    uint64_t depth = 0;
    /* Before Linux 5.9 there is only the mode. */
    for (struct slice rest = {status, size > 0 ? (size_t)size : 0}; rest.size > 0;) {
        struct slice value = slice_take_until(&rest, '\n');
        struct slice key = slice_take_until(&value, ':');
        uint64_t number;
        if ((slice_is(key, "Seccomp") || slice_is(key, "Seccomp_filters")) &&
            slice_to_decimal(slice_trim(value), &number))
            depth += number;
    }
    return depth;
}
