#include "live/process_ids.h"

#include "base/calendar.h"
#include "base/file.h"
#include "base/io.h"

#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    STATUS_SIZE = 16384,
    LOCKS_TEXT_LIMIT = 64 << 20
};

bool has_proc(void)
{
    return access("/proc/self/maps", F_OK) == 0;
}

bool read_status(pid_t pid, const char *key, uint64_t *value)
{
    char path[64];
    char status[STATUS_SIZE];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    ssize_t size = read_small_file(path, status, sizeof status);
    for (struct slice rest = {status, size > 0 ? (size_t)size : 0}; rest.size > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        if (!slice_take_prefix(&line, key))
            continue;
        struct slice last = line;
        while (line.size > 0)
            last = slice_take_until(&line, '\t');
        return slice_to_decimal(last, value);
    }
    return false;
}

static void read_name(const char *link, char name[NAMESPACE_NAME_SIZE])
{
    ssize_t size = readlink(link, name, NAMESPACE_NAME_SIZE - 1);
    name[size > 0 ? size : 0] = '\0';
}

void name_our_pid_namespace(char name[NAMESPACE_NAME_SIZE])
{
    read_name("/proc/self/ns/pid", name);
}

pid_t own_pid_of(pid_t pid)
{
    uint64_t own;
    if (read_status(pid, "NSpid:", &own))
        return (pid_t)own;
    char link[64];
    char ours[NAMESPACE_NAME_SIZE];
    char theirs[NAMESPACE_NAME_SIZE];
    snprintf(link, sizeof link, "/proc/%d/ns/pid", pid);
    name_our_pid_namespace(ours);
    read_name(link, theirs);
    return strcmp(ours, theirs) == 0 ? pid : 0;
}

/* Such as "3: FLOCK  ADVISORY  WRITE 812 00:1a:57 0 EOF". One that is awaited has "->" in front. */
static bool parse_lock(struct slice line, struct file_lock *lock)
{
    slice_take_field(&line);
    bool is_flock = slice_is(slice_take_field(&line), "FLOCK");
    slice_take_field(&line);
    uint64_t holder;
    if (!is_flock || !slice_is(slice_take_field(&line), "WRITE") ||
        !slice_to_decimal(slice_take_field(&line), &holder) || holder == 0)
        return false;
    struct slice file = slice_take_field(&line);
    unsigned major = (unsigned)strtoul(slice_take_until(&file, ':').data, NULL, 16);
    unsigned minor = (unsigned)strtoul(slice_take_until(&file, ':').data, NULL, 16);
    uint64_t inode;
    if (!slice_to_decimal(file, &inode))
        return false;
    *lock = (struct file_lock){(pid_t)holder, makedev(major, minor), inode};
    return true;
}

void read_file_locks(file_locks *locks)
{
    struct sink text = sink_growing();
    file_read("/proc/locks", LOCKS_TEXT_LIMIT, &text);
    for (struct slice rest = slice_of(sink_string(&text)); rest.size > 0;) {
        struct file_lock lock;
        if (parse_lock(slice_take_line(&rest), &lock))
            VECTOR_APPEND(*locks, lock);
    }
    sink_free(&text);
}

/* The first line is "monotonic SECONDS NANOSECONDS". */
static int64_t read_clock_offset(const char *path)
{
    char text[128] = "";
    read_small_file(path, text, sizeof text - 1);
    struct slice rest = slice_of(text);
    if (!slice_take_prefix(&rest, "monotonic"))
        return 0;
    char *after_seconds;
    int64_t seconds = strtoll(rest.data, &after_seconds, 10);
    return seconds * NS_PER_SECOND + strtoll(after_seconds, NULL, 10);
}

int64_t clock_lead_of(pid_t pid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/timens_offsets", pid);
    return read_clock_offset(path) - read_clock_offset("/proc/self/timens_offsets");
}
