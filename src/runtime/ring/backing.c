#include "runtime/ring/backing.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/pages.h"
#include "control/control.h"
#include "runtime/basics/warn.h"
#include "runtime/files/create_file.h"
#include "runtime/files/file_names.h"
#include "runtime/files/leftovers.h"
#include "runtime/files/size_limit.h"
#include "runtime/ring/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_SIZE = 8 << 20,
    SMALLEST_SIZE = 256 << 10,
    SMALLEST_UNIT = 1024,
    FEWEST_SLABS = 3,

    PROGRAM_NAME_SIZE = 64,
    LONGEST_PARENT_NAME = 200,
};

struct plan {
    const struct startup *startup;
    const struct segment_header *identity;
    uint64_t size;
    int first_error;
    char first_failure[256];
};

/* A thread's guaranteed history has to fit one chunk, and is best a small part of a slab. */
static uint32_t unit_size_for(uint64_t buffer_size)
{
    uint32_t unit_size = SMALLEST_UNIT;
    while ((uint64_t)unit_size * (UNITS_PER_SLAB / 2) < buffer_size + sizeof(struct chunk_header) &&
           unit_size < CHUNK_DATA_LIMIT / UNITS_PER_SLAB)
        unit_size *= 2;
    return unit_size;
}

static uint64_t wanted_size(const struct startup *startup)
{
    /* Two chunks each for 64 threads. The file is sparse, so unused room costs nothing. */
    uint64_t size =
        startup->buffer_size * 256 > DEFAULT_SIZE ? startup->buffer_size * 256 : DEFAULT_SIZE;
    if (startup->ring.size)
        size = startup->ring.size;
    uint64_t least =
        (uint64_t)unit_size_for(startup->buffer_size) * (SMALLEST_SIZE / SMALLEST_UNIT);
    return size < least ? least : size;
}

static bool lay_out(const struct plan *plan, uint64_t size, struct recorder_header *header)
{
    const uint64_t alignment = 4096;
    uint32_t unit_size = unit_size_for(plan->startup->buffer_size);
    uint64_t directory_offset = HISTORY_OFFSET + HISTORY_SIZE;
    uint64_t units_offset =
        (directory_offset + size / unit_size + alignment - 1) / alignment * alignment;
    uint64_t slabs = size > units_offset ? (size - units_offset) / unit_size / UNITS_PER_SLAB : 0;
    *header = (struct recorder_header){
        .segment = *plan->identity,
        .unit_size = unit_size,
        .unit_count = (uint32_t)(slabs * UNITS_PER_SLAB),
        .directory_offset = (uint32_t)directory_offset,
        .units_offset = (uint32_t)units_offset,

    };
    header->segment.length = size;
    errno = EFBIG;
    return slabs >= FEWEST_SLABS;
}

/* Space is backed a slab at a time. Kernels before 5.14 cannot do that, and get it all now. */
static bool reserve_space(struct backing *backing, int fd, void *mapping,
                          const struct recorder_header *header)
{
    backing->needs_populating = true;
    if (populate(mapping, header->units_offset + (size_t)header->unit_size * UNITS_PER_SLAB))
        return true;
    backing->needs_populating = false;
    errno = errno == EINVAL ? posix_fallocate(fd, 0, (off_t)header->segment.length) : ENOSPC;
    return errno == 0;
}

static bool map_file(struct backing *backing, const struct plan *plan, int fd)
{
    uint64_t size = plan->size < file_size_limit() ? plan->size : file_size_limit();
    struct recorder_header header;
    struct stat status;
    if (!lay_out(plan, size, &header) || fstat(fd, &status) != 0 || ftruncate(fd, (off_t)size) != 0)
        return false;
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    if (!reserve_space(backing, fd, mapping, &header)) {
        int error = errno;
        munmap(mapping, size);
        errno = error;
        return false;
    }
    if (size < plan->size)
        warn("the file size limit is low; recording with a shorter history", NULL);
    backing->inode = status.st_ino;
    memcpy(mapping, &header, sizeof header);
    return ring_view_open(&backing->ring, mapping, size);
}

static void note_failure(struct plan *plan, struct sink *path)
{
    if (plan->first_error)
        return;
    plan->first_error = errno;
    slice_copy(plan->first_failure, sizeof plan->first_failure, sink_slice(path));
}

static bool try_path(struct backing *backing, struct plan *plan, struct sink *path,
                     enum existing_file policy)
{
    make_absolute(path);
    int fd = create_file(path, policy, plan->identity->run_token);
    bool done = fd >= 0 && map_file(backing, plan, fd);
    if (!done)
        note_failure(plan, path);
    if (fd >= 0 && !done)
        unlink(sink_string(path));
    if (fd >= 0)
        close(fd);
    sink_string(path);
    return done;
}

static void program_name(char name[PROGRAM_NAME_SIZE])
{
    slice_copy(name, PROGRAM_NAME_SIZE, slice_of(program_invocation_short_name));
    for (char *c = name; *c; c++) {
        if (!ascii_is_word(*c) && *c != '-')
            *c = '_';
    }
}

static bool try_default_folders(struct backing *backing, struct plan *plan, const char *parent_name)
{
    const struct segment_header *identity = plan->identity;
    char program[PROGRAM_NAME_SIZE];
    program_name(program);
    struct sink path = sink_over(backing->path, sizeof backing->path);
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        int folder = open_private_folder(sink_string(&path), true);
        if (folder < 0) {
            note_failure(plan, &path);
            continue;
        }
        prune_leftovers(folder, program, identity->parent_pid != 0, identity->run_token);
        close(folder);
        sink_char(&path, '/');
        if (*parent_name) {
            sink_text(&path, parent_name);
        } else {
            sink_text(&path, program);
            expand_file_pattern(&path, ".%d.%t" TRACE_SUFFIX, identity->pid, identity->start_ns);
        }
        add_to_file_name(&path, "", identity->pid);
        if (try_path(backing, plan, &path, KEEP_ANY))
            return true;
    }
    return false;
}

static bool try_files(struct backing *backing, struct plan *plan)
{
    const struct segment_header *identity = plan->identity;
    /* A long line of forks would outgrow the longest file name. */
    if (strlen(basename(backing->path)) > LONGEST_PARENT_NAME)
        memcpy(backing->path, backing->first_path, sizeof backing->path);
    char parent_name[NAME_MAX + 1] = "";
    struct sink path = sink_over(backing->path, sizeof backing->path);
    if (backing->is_named_by_user) {
        path.at += strlen(backing->path);
        add_to_file_name(&path, "", identity->pid);
    } else if (backing->path[0]) {
        slice_copy(parent_name, sizeof parent_name, slice_of(basename(backing->path)));
    } else {
        expand_file_pattern(&path, plan->startup->ring.pattern, identity->pid, identity->start_ns);
    }
    backing->is_named_by_user =
        sink_size(&path) > 0 && try_path(backing, plan, &path, KEEP_CRASHES);
    return backing->is_named_by_user || try_default_folders(backing, plan, parent_name);
}

static bool use_private_memory(struct backing *backing, const struct plan *plan)
{
    struct recorder_header header;
    backing->path[0] = '\0';
    backing->needs_populating = false;
    void *pages = lay_out(plan, plan->size, &header) ? pages_allocate(plan->size) : NULL;
    if (!pages)
        return false;
    memcpy(pages, &header, sizeof header);
    return ring_view_open(&backing->ring, pages, plan->size);
}

bool backing_create(struct backing *backing, const struct startup *startup,
                    const struct segment_header *identity)
{
    struct plan plan = {.startup = startup, .identity = identity, .size = wanted_size(startup)};
    bool has_file = try_files(backing, &plan);
    bool has_memory = has_file || use_private_memory(backing, &plan);
    if (!backing->first_path[0])
        memcpy(backing->first_path, backing->path, sizeof backing->path);
    const char *instead = has_memory ? "; recording in private memory, which a crash takes with it"
                                     : "; recording is off";
    if (plan.first_error)
        warn("cannot record in ", plan.first_failure, ": ", error_text(plan.first_error),
             has_file ? "; recording in " : instead, backing->path, NULL);
    return has_memory;
}

void backing_disown(struct backing *backing)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    if (mmap(backing->ring.header, backing->ring.size, PROT_READ | PROT_WRITE, flags, -1, 0) ==
        MAP_FAILED)
        munmap(backing->ring.header, backing->ring.size);
}

void backing_remove_unless_kept(const struct backing *backing)
{
    if (backing->path[0] && !backing->is_named_by_user)
        remove_own_file(backing->path, backing->inode);
}
