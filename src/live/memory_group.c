#include "live/memory_group.h"

#include "base/io.h"
#include "base/sink.h"

#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FILE_SIZE_LIMIT = 16384
};

/* Version 1 shows no limit as nearly 2^63. */
#define NO_REAL_LIMIT (UINT64_C(1) << 62)

struct version {
    const char *file_system;
    const char *controller; /* empty where all share one tree */
    const char *events;
    const char *limit;
    const char *peak;
};

/* A machine that has both keeps the memory controller in the older. */
static const struct version versions[] = {
    {"cgroup", "memory", "memory.oom_control", "memory.limit_in_bytes",
     "memory.max_usage_in_bytes"},
    {"cgroup2", "", "memory.events", "memory.max", "memory.peak"},
};

static struct slice read_text(const char *folder, const char *name, char text[FILE_SIZE_LIMIT])
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    ssize_t size = read_small_file(path, text, FILE_SIZE_LIMIT);
    return (struct slice){text, size > 0 ? (size_t)size : 0};
}

/* The number after `key` at the start of a line. */
static bool read_number(const char *folder, const char *name, const char *key, uint64_t *number)
{
    char text[FILE_SIZE_LIMIT];
    for (struct slice rest = read_text(folder, name, text); rest.size > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        if (slice_take_prefix(&line, key))
            return slice_to_decimal(line, number);
    }
    return false;
}

static bool lists(struct slice controllers, const char *controller)
{
    do {
        if (slice_equals(slice_take_until(&controllers, ','), slice_of(controller)))
            return true;
    } while (controllers.size > 0);
    return false;
}

static bool find_own_group(const struct version *version, char group[PATH_MAX])
{
    char text[FILE_SIZE_LIMIT];
    for (struct slice rest = read_text("/proc/self", "cgroup", text); rest.size > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        slice_take_until(&line, ':');
        if (lists(slice_take_until(&line, ':'), version->controller))
            return slice_copy(group, PATH_MAX, line);
    }
    return false;
}

static bool find_mount(const struct version *version, char mount[PATH_MAX])
{
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    bool is_found = false;
    for (const struct mntent *entry; mounts && !is_found && (entry = getmntent(mounts));) {
        is_found = strcmp(entry->mnt_type, version->file_system) == 0 &&
                   (!*version->controller || hasmntopt(entry, version->controller)) &&
                   slice_copy(mount, PATH_MAX, slice_of(entry->mnt_dir));
    }
    if (mounts)
        endmntent(mounts);
    return is_found;
}

static void take_group(const struct version *version, const char *folder,
                       struct memory_figures *figures)
{
    /* A group without the controller has no such files, and is counted in the one above. */
    if (!figures->has_kill_count &&
        read_number(folder, version->events, "oom_kill ", &figures->kill_count)) {
        figures->has_kill_count = true;
        read_number(folder, version->peak, "", &figures->peak);
    }
    uint64_t limit;
    if (read_number(folder, version->limit, "", &limit) && limit < NO_REAL_LIMIT &&
        (figures->limit == 0 || limit < figures->limit))
        figures->limit = limit;
}

/* A container may have its own group mounted as the top, and then only that one exists. */
static struct memory_figures read_groups(const struct version *version)
{
    struct memory_figures figures = {0};
    char folder[2 * PATH_MAX];
    if (!find_mount(version, folder))
        return figures;
    char *group = folder + strlen(folder);
    if (!find_own_group(version, group))
        return figures;
    for (char *slash = strchr(group, '\0'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        take_group(version, folder, &figures);
    }
    return figures;
}

struct memory_figures read_memory_figures(void)
{
    struct memory_figures figures = {0};
    for (size_t i = 0; !figures.has_kill_count && i < COUNT_OF(versions); i++)
        figures = read_groups(&versions[i]);
    if (!figures.has_kill_count)
        figures.has_kill_count = figures.is_of_machine =
            read_number("/proc", "vmstat", "oom_kill ", &figures.kill_count);
    return figures;
}
