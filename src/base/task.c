#include "base/task.h"

#include "base/io.h"
#include "base/sink.h"

#include <errno.h>
#include <fcntl.h>

enum {
    LONGEST_PATH = 64
};

/* With a bare system call, since the probes stand in front of libc's. */
static long open_in(struct sink *folder, const char *name)
{
    sink_char(folder, '/');
    sink_text(folder, name);
    return call_kernel(SYS_openat, AT_FDCWD, (long)sink_string(folder), O_RDONLY | O_CLOEXEC, 0);
}

int open_thread_file(const char *name)
{
    char buffer[LONGEST_PATH + SINK_RESERVE_LIMIT];
    struct sink folder = sink_over(buffer, sizeof buffer);
    sink_text(&folder, "/proc/thread-self");
    long fd = open_in(&folder, name);
    /* That link came with Linux 3.17. */
    if (fd == -ENOENT) {
        sink_rewind(&folder, 0);
        sink_text(&folder, "/proc/self/task/");
        sink_unsigned(&folder, (uint64_t)calling_thread());
        fd = open_in(&folder, name);
    }
    return fd < 0 ? -1 : (int)fd;
}

ssize_t read_process_file(pid_t pid, const char *name, char *buffer, size_t capacity)
{
    char room[LONGEST_PATH + SINK_RESERVE_LIMIT];
    struct sink path = sink_over(room, sizeof room);
    sink_text(&path, "/proc/");
    sink_unsigned(&path, (uint64_t)pid);
    sink_char(&path, '/');
    sink_text(&path, name);
    return read_small_file(sink_string(&path), buffer, capacity);
}
