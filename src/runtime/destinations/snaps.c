#include "runtime/destinations/snaps.h"

#include "base/path.h"
#include "layout/snap.h"
#include "runtime/basics/warn.h"
#include "runtime/files/create_file.h"
#include "runtime/files/size_limit.h"
#include "runtime/ring/recorder.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static uint32_t snaps_taken;

/* Written under another name first, so that whoever sees the file sees all of it. */
static bool write_snap(const char *path)
{
    char buffer[PATH_BUFFER_SIZE];
    struct sink partial = sink_over(buffer, sizeof buffer);
    sink_put(&partial, slice_between(path, file_name_in(path)));
    sink_text(&partial, ".tdftrace-snap");
    int fd = create_file(&partial, KEEP_ANY, 0);
    if (fd < 0)
        return false;
    bool done = snap_take(&recorder.backing.ring, fd, file_size_limit());
    done = close(fd) == 0 && done && is_replaceable(path) && rename(buffer, path) == 0;
    int error = errno;
    if (!done)
        unlink(buffer);
    errno = error;
    return done;
}

static bool take_snap(const char *path, bool says_so)
{
    guard_try_stack(STACK_FOR_FILES);
    struct guard guard;
    guard_begin(&guard);
    char buffer[2 * SINK_RESERVE_LIMIT];
    for (bool is_taken = !path; is_taken; is_taken = access(path, F_OK) == 0) {
        struct sink name = sink_over(buffer, sizeof buffer);
        put_snap_name(&name, recorder.identity.pid, FETCH_ADD(snaps_taken, 1) + 1);
        path = sink_string(&name);
    }
    bool done = write_snap(path);
    int error = errno;
    if (says_so && done)
        warn("wrote ", path, NULL);
    else if (says_so)
        warn("cannot write ", path, ": ", error_text(error), NULL);
    guard_end(&guard);
    errno = error;
    return done;
}

void snap_and_say_so(void)
{
    take_snap(NULL, true);
}

bool snap_quietly(const char *path)
{
    return take_snap(path, false);
}
