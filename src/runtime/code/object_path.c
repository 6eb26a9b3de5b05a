#include "runtime/code/object_path.h"

#include "base/calendar.h"
#include "loader/process_maps.h"

#include <limits.h>
#include <sys/auxv.h>
#include <sys/stat.h>

/* Too large for a signal stack. */
static struct {
    char buffer[MAPS_BUFFER_SIZE];
    char path[PATH_MAX];
} scratch;

struct search {
    uintptr_t address;
    struct maps_line found;
};

static bool look_at(const struct maps_line *line, void *context)
{
    struct search *search = context;
    if (line->end <= search->address)
        return true;
    if (line->start <= search->address && line->path[0] == '/' &&
        slice_copy(scratch.path, sizeof scratch.path, slice_of(line->path)))
        search->found = *line;
    return false;
}

/*
 * The loader's name may be relative to a folder that the program has left, and it has none for the
 * program. The kernel knows better, and also whether the file has been replaced since.
 */
const char *object_path(const struct loaded_object *object, bool needs_identity,
                        struct file_identity *file)
{
    const char *name = object->name;
    struct search search = {.address = object->start};
    if (name[0] != '/' || needs_identity)
        visit_maps("/proc/self/maps", scratch.buffer, look_at, &search);
    if (!search.found.path)
        return *name ? name : slice_of((const char *)getauxval(AT_EXECFN)).data;
    struct stat status;
    if (needs_identity && !search.found.is_deleted && stat(scratch.path, &status) == 0)
        *file =
            (struct file_identity){status.st_ino, (uint64_t)status.st_size,
                                   status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec};
    else if (needs_identity)
        file->inode = search.found.inode;
    return scratch.path;
}
