#include "runtime/streaming/own_descriptors.h"

#include "base/newer_linux.h"
#include "base/slice.h"
#include "base/task.h"
#include "layout/folder.h"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

static void close_entry(int folder, const char *name, void *unused)
{
    (void)unused;
    uint64_t fd;
    if (slice_to_decimal(slice_of(name), &fd) && (int)fd != folder)
        close((int)fd);
}

/* For Linux before 5.9. A seccomp filter may well kill for unshare. */
static bool copy_and_empty_table(void)
{
    int folder = prctl(PR_GET_SECCOMP) == 0 ? open_thread_file("fd") : -1;
    if (folder < 0)
        return false;
    close(folder);
    if (unshare(CLONE_FILES) != 0)
        return false;
    /* So that there is room for the folder, whatever other threads have opened meanwhile. */
    close(STDIN_FILENO);
    folder_visit_and_close(open_thread_file("fd"), close_entry, NULL);
    return true;
}

bool take_own_descriptors(void)
{
    return syscall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE) == 0 || copy_and_empty_table();
}
