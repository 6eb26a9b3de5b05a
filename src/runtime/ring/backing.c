#include "runtime/ring/backing.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/io.h"
#include "base/newer_linux.h"
#include "base/pages.h"
#include "base/path.h"
#include "control/control.h"
#include "runtime/basics/program_name.h"
#include "runtime/basics/warn.h"
#include "runtime/files/create_file.h"
#include "runtime/files/file_names.h"
#include "runtime/files/kept_locks.h"
#include "runtime/files/leftovers.h"
#include "runtime/files/size_limit.h"
#include "runtime/files/spare.h"
#include "runtime/ring/pool.h"
#include "runtime/ring/populate.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_SIZE = 8 << 20,
    SMALLEST_SIZE = 256 << 10,
    SMALLEST_UNIT = 1024,
    FEWEST_SLABS = 3,
    SHARE_OF_ADDRESS_SPACE = 64,

    PROGRAM_NAME_SIZE = 64,
    LONGEST_PARENT_NAME = 200,
};

struct plan {
    const struct startup *startup;
    const struct segment_header *identity;
    uint64_t size;
    bool stops_at_spare;
    int spare_fd;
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

uint64_t backing_affordable_size(uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur / SHARE_OF_ADDRESS_SPACE >= size)
        return size;
    uint64_t share = limit.rlim_cur / SHARE_OF_ADDRESS_SPACE >> 20 << 20;
    return share > 0 ? share : 1 << 20;
}

uint64_t backing_size_for(const struct startup *startup)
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

/* Space is backed a slab at a time. */
static bool reserve_space(struct backing *backing, const struct recorder_header *header)
{
    size_t first_part = header->units_offset + (size_t)header->unit_size * UNITS_PER_SLAB;
    backing->needs_populating = populate(backing->spare.start, first_part);
    if (!backing->needs_populating)
        errno = ENOSPC;
    return backing->needs_populating;
}

static bool make_ring_in_spare(struct backing *backing, const struct plan *plan)
{
    struct mapped_file file = backing->spare;
    struct recorder_header header;
    if (!lay_out(plan, file.size, &header) || !reserve_space(backing, &header))
        return false;
    if (file.size < plan->size)
        warn("the file size limit is low; recording with a shorter history", NULL);
    backing->spare = (struct mapped_file){0};
    memcpy(file.start, &header, sizeof header);
    return ring_view_open(&backing->ring, file.start, file.size);
}

static bool map_spare(struct backing *backing, const struct plan *plan, int fd)
{
    uint64_t limit = file_size_limit();
    uint64_t size = plan->size < limit ? plan->size : limit;
    struct recorder_header header;
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    backing->inode = status.st_ino;
    struct segment_header stored = spare_header(plan->identity);
    if (!lay_out(plan, size, &header) || !write_all_at(fd, &stored, sizeof stored, 0) ||
        ftruncate(fd, (off_t)size) != 0)
        return false;
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    backing->spare = (struct mapped_file){mapping, size};
    keep_lock(fd, backing->path);
    return true;
}

void backing_drop_spare(struct backing *backing)
{
    if (backing->path[0])
        remove_own_file(backing->path, backing->inode);
    if (backing->spare.start) {
        munmap(backing->spare.start, backing->spare.size);
        drop_kept_lock(backing->inode);
    }
    backing->spare = (struct mapped_file){0};
}

static void note_failure(struct backing *backing, struct slice path)
{
    if (backing->first_error)
        return;
    backing->first_error = errno;
    slice_copy(backing->first_failure, sizeof backing->first_failure, path);
}

/* Closes the descriptor, unless the plan takes it. */
static bool try_file(struct backing *backing, struct plan *plan, int fd)
{
    bool done =
        map_spare(backing, plan, fd) && (plan->stops_at_spare || make_ring_in_spare(backing, plan));
    if (!done) {
        note_failure(backing, slice_of(backing->path));
        backing_drop_spare(backing);
    }
    if (done && plan->stops_at_spare)
        plan->spare_fd = fd;
    else
        close(fd);
    return done;
}

static bool try_path(struct backing *backing, struct plan *plan, struct sink *path,
                     enum existing_file policy)
{
    make_absolute(path);
    int fd = create_file(path, policy, plan->identity->run_token);
    sink_string(path);
    if (fd < 0)
        note_failure(backing, sink_slice(path));
    return fd >= 0 && try_file(backing, plan, fd);
}

static void name_for_files(char name[PROGRAM_NAME_SIZE])
{
    slice_copy(name, PROGRAM_NAME_SIZE, slice_of(program_name()));
    for (char *c = name; *c; c++) {
        if (!ascii_is_word(*c) && *c != '-')
            *c = '_';
    }
}

static void prune(int folder, const struct segment_header *identity)
{
    char program[PROGRAM_NAME_SIZE];
    name_for_files(program);
    prune_leftovers(folder, program, identity->parent_pid != 0, identity->run_token);
}

static bool try_default_folders(struct backing *backing, struct plan *plan, const char *parent_name)
{
    const struct segment_header *identity = plan->identity;
    char program[PROGRAM_NAME_SIZE];
    name_for_files(program);
    struct sink path = sink_over(backing->path, sizeof backing->path);
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        int folder = open_private_folder(sink_string(&path), true);
        if (folder < 0) {
            note_failure(backing, sink_slice(&path));
            continue;
        }
        /* A fork must stay cheap, so a spare leaves this for its first event. */
        if (!plan->stops_at_spare)
            prune(folder, identity);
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
    bool is_long = strlen(file_name_in(backing->nearest_path)) > LONGEST_PARENT_NAME;
    slice_copy(backing->path, sizeof backing->path,
               slice_of(is_long ? backing->first_path : backing->nearest_path));
    char parent_name[NAME_MAX + 1] = "";
    struct sink path = sink_over(backing->path, sizeof backing->path);
    if (backing->is_nearest_named_by_user) {
        path.at += strlen(backing->path);
        add_to_file_name(&path, "", identity->pid);
    } else if (backing->path[0]) {
        slice_copy(parent_name, sizeof parent_name, slice_of(file_name_in(backing->path)));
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

static bool try_nameless_file(struct backing *backing, struct plan *plan)
{
    backing->path[0] = '\0';
    int fd = (int)syscall(SYS_memfd_create, "tdftrace", MFD_CLOEXEC);
    if (fd < 0)
        return false;
    flock(fd, LOCK_EX | LOCK_NB);
    return try_file(backing, plan, fd);
}

int backing_reserve(struct backing *backing, const struct startup *startup,
                    const struct segment_header *identity, bool may_be_nameless)
{
    struct plan plan = {.startup = startup,
                        .identity = identity,
                        .size = backing_size_for(startup),
                        .stops_at_spare = true};
    backing->first_error = 0;
    bool has_file =
        try_files(backing, &plan) || (may_be_nameless && try_nameless_file(backing, &plan));
    return has_file ? plan.spare_fd : -1;
}

static bool use_spare(struct backing *backing, const struct plan *plan)
{
    if (!backing->spare.start) {
        backing->first_error = 0;
        return false;
    }
    if (backing->path[0] && !backing->is_named_by_user) {
        int folder = open_folder_of(backing->path);
        if (folder >= 0) {
            prune(folder, plan->identity);
            close(folder);
        }
    }
    if (make_ring_in_spare(backing, plan))
        return true;
    note_failure(backing, slice_of(backing->path));
    backing_drop_spare(backing);
    return false;
}

static void warn_about_place(const struct backing *backing, const struct startup *startup)
{
    const char *instead = "; recording in ";
    if (!backing->ring.header)
        instead = "; recording is off";
    else if (!backing->path[0] && !backing->was_spare)
        instead = "; recording in private memory, which a crash takes with it; "
                  "TDFTRACE_DIR can name a writable folder";
    else if (!backing->path[0])
        instead = startup->ring.pattern[0] ? "; recording only in the stream" : NULL;
    if (backing->first_error && instead)
        warn("cannot record in ", backing->first_failure, ": ", error_text(backing->first_error),
             instead, backing->path, NULL);
}

bool backing_create(struct backing *backing, const struct startup *startup,
                    const struct segment_header *identity)
{
    struct plan plan = {
        .startup = startup, .identity = identity, .size = backing_size_for(startup)};
    backing->was_spare = use_spare(backing, &plan);
    bool has_memory =
        backing->was_spare || try_files(backing, &plan) || use_private_memory(backing, &plan);
    slice_copy(backing->nearest_path, sizeof backing->nearest_path, slice_of(backing->path));
    backing->is_nearest_named_by_user = backing->is_named_by_user;
    if (!backing->first_path[0])
        slice_copy(backing->first_path, sizeof backing->first_path, slice_of(backing->path));
    warn_about_place(backing, startup);
    return has_memory;
}

size_t backing_sweep(const struct backing *backing, const struct startup *startup)
{
    /* Beside a stream, a ring that outlasts a normal exit holds what the stream lacks. */
    bool takes_clean = !startup->ring.pattern[0] && !startup->output.pattern[0] &&
                       !startup->exception_output.pattern[0];
    return backing->first_path[0] ? sweep_children_of(backing->first_path, takes_clean) : 0;
}

void backing_disown(struct backing *backing)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    if (mmap(backing->ring.header, backing->ring.size, PROT_READ | PROT_WRITE, flags, -1, 0) ==
        MAP_FAILED)
        munmap(backing->ring.header, backing->ring.size);
}

/* Also if ring= could not have its way, since the user still wants the trace. */
bool backing_is_kept(const struct startup *startup)
{
    return startup->ring.pattern[0];
}

void backing_remove_unless_kept(const struct backing *backing, const struct startup *startup)
{
    if (backing->path[0] && !backing_is_kept(startup))
        remove_own_file(backing->path, backing->inode);
}
