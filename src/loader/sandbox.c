#include "loader/sandbox.h"

#include "base/slice.h"
#include "base/task.h"

enum {
    LONGEST_LINE = 32
};

/* Before Linux 5.9 there is only the mode. */
static uint64_t depth_in(struct slice line)
{
    struct slice key = slice_take_until(&line, ':');
    uint64_t number;
    bool counts = (slice_is(key, "Seccomp") || slice_is(key, "Seccomp_filters")) &&
                  slice_to_decimal(slice_trim(line), &number);
    return counts ? number : 0;
}

/*
 * With bare system calls, since the probes wrap libc's, and in pieces, since a fork may have little
 * stack.
 */
uint64_t sandbox_depth(void)
{
    int fd = open_thread_file("status");
    if (fd < 0)
        return UINT64_MAX;
    uint64_t depth = 0;
    char piece[512] = "";
    char line[LONGEST_LINE];
    size_t line_size = 0;
    for (long size; (size = call_kernel(SYS_read, fd, (long)piece, sizeof piece, 0)) > 0;) {
        for (const char *at = piece; at < piece + size; at++) {
            if (*at == '\n') {
                depth += depth_in((struct slice){line, line_size});
                line_size = 0;
            } else if (line_size < sizeof line) {
                line[line_size++] = *at;
            }
        }
    }
    call_kernel(SYS_close, fd, 0, 0, 0);
    return depth;
}
