#include "cli/run_limits.h"

#include "layout/folder.h"
#include "runtime/ring/backing.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

enum {
    PROBED_RING_SIZE = 64 << 20,
    /* A container's /dev/shm is small, and the program may need it. */
    SHARE_OF_FREE_SPACE = 8
};

static uint64_t free_space_for_rings(void)
{
    char buffer[PATH_BUFFER_SIZE];
    struct sink path = sink_over(buffer, sizeof buffer);
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        sink_string(&path);
        struct statvfs space;
        if (statvfs(dirname(buffer), &space) == 0 && !(space.f_flag & ST_RDONLY))
            return space.f_bavail * space.f_frsize;
    }
    return UINT64_MAX;
}

uint64_t choose_ring_size(const struct startup *startup, bool has_probes)
{
    uint64_t usual = backing_size_for(startup);
    uint64_t room = free_space_for_rings() / SHARE_OF_FREE_SPACE >> 20 << 20;
    uint64_t size = room < PROBED_RING_SIZE ? room : PROBED_RING_SIZE;
    /* We may be inside another run. */
    unsetenv("TDFTRACE_RUN_RING");
    if (!has_probes || startup->ring.size > 0)
        return usual;
    size = size > usual ? size : usual;
    char text[32];
    snprintf(text, sizeof text, "%ju", (uintmax_t)size);
    setenv("TDFTRACE_RUN_RING", text, 1);
    return backing_affordable_size(size);
}

void announce_deferral(bool defers)
{
    if (defers)
        setenv("TDFTRACE_RUN_DEFERRED", "1", 1);
    else
        unsetenv("TDFTRACE_RUN_DEFERRED");
}
