#include "runtime/files/leftovers.h"

#include "base/calendar.h"
#include "base/path.h"
#include "runtime/files/file_names.h"
#include "runtime/files/spare.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

/* Children are counted apart, since those that leave by _exit would push out real crashes. */
enum {
    KEPT_PROCESSES = 10,
    KEPT_CHILDREN = 32
};

#define CRASH_LABEL "crashed-"

struct leftover {
    int64_t last_seen_ns;
    char name[NAME_MAX + 1];
};

struct pruning {
    struct slice prefix;
    bool any_parentage;
    bool of_children;
    bool of_clean_ends;
    bool has_seen_clean_end;
    uint64_t run_token;
    size_t limit;
    size_t count;
};

/* Too large for a signal stack. Only the thread that starts the recorder is ever here. */
static struct leftover newest[KEPT_CHILDREN + 1];

/* The lock keeps a new process from putting its own file there between our look and the removal. */
static bool remove_at(int folder, const char *name, int fd)
{
    struct stat opened;
    struct stat named;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        errno = EBUSY;
        return false;
    }
    errno = ENOENT;
    bool is_removed = fstat(fd, &opened) == 0 &&
                      fstatat(folder, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
                      opened.st_dev == named.st_dev && opened.st_ino == named.st_ino &&
                      unlinkat(folder, name, 0) == 0;
    int error = errno;
    flock(fd, LOCK_UN);
    errno = error;
    return is_removed;
}

bool remove_unused_file(int fd, const char *path)
{
    int folder = open_folder_of(path);
    if (folder < 0)
        return false;
    bool is_removed = remove_at(folder, file_name_in(path), fd);
    int error = errno;
    close(folder);
    errno = error;
    return is_removed;
}

struct sweep {
    struct slice prefix;
    bool takes_clean;
    size_t kept_count;
};

static void remove_if_spent(int folder, const char *name, void *context)
{
    struct sweep *sweep = context;
    struct stat status;
    sweep->kept_count++;
    if (!slice_equals(slice_first(slice_of(name), sweep->prefix.size), sweep->prefix) ||
        fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode) ||
        status.st_uid != geteuid())
        return;
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    /* In this order, since its process may begin to record and end between the two looks. */
    struct segment_header header;
    if (!file_is_in_use(fd) && read_segment_header(fd, &header) &&
        (is_spare(&header) || (sweep->takes_clean && header.kind == SEGMENT_RECORDER &&
                               header.parent_pid != 0 && header.ending == ENDING_CLEAN)))
        sweep->kept_count -= remove_at(folder, name, fd);
    close(fd);
}

size_t sweep_children_of(const char *path, bool takes_clean)
{
    const char *name = file_name_in(path);
    const char *extension = strrchr(name, '.');
    struct sweep sweep = {extension ? slice_between(name, extension + 1) : slice_of(name),
                          takes_clean, 0};
    folder_visit_and_close(open_folder_of(path), remove_if_spent, &sweep);
    return sweep.kept_count;
}

static bool is_leftover(int folder, const char *name, struct pruning *pruning,
                        struct segment_header *header)
{
    struct slice rest = slice_of(name);
    if (!slice_equals(slice_first(rest, pruning->prefix.size), pruning->prefix) ||
        !ascii_is_digit(name[pruning->prefix.size]))
        return false;
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    /* A process that died before it wrote its header left a file with nothing in it. */
    if (!read_segment_header(fd, header) || is_spare(header))
        *header = (struct segment_header){0};
    bool is_dead =
        !file_is_in_use(fd) && (header->kind == SEGMENT_RECORDER ||
                                header->kind == (pruning->any_parentage ? SEGMENT_STREAM : 0));
    close(fd);
    if (!is_dead || (header->run_token != 0 && header->run_token == pruning->run_token))
        return false;
    if (pruning->any_parentage)
        return true;
    if (header->ending == ENDING_CLEAN) {
        pruning->has_seen_clean_end = true;
        return pruning->of_clean_ends;
    }
    return !pruning->of_clean_ends && (header->parent_pid != 0) == pruning->of_children;
}

static void consider(int folder, const char *name, void *context)
{
    struct pruning *pruning = context;
    struct segment_header header;
    if (!is_leftover(folder, name, pruning, &header))
        return;
    size_t place = pruning->count++;
    for (; place > 0 && newest[place - 1].last_seen_ns < header.end_ns; place--)
        newest[place] = newest[place - 1];
    newest[place].last_seen_ns = header.end_ns;
    slice_copy(newest[place].name, sizeof newest[place].name, slice_of(name));
    if (pruning->count > pruning->limit)
        unlinkat(folder, newest[--pruning->count].name, 0);
}

/* Ten full rings would more than fill a container's /dev/shm, which the program may need itself. */
static void prune_to_fit(int folder, size_t count)
{
    const uint64_t block_size = 512;
    struct statfs system;
    if (count < 2 || fstatfs(folder, &system) != 0 || system.f_blocks == 0)
        return;
    uint64_t allowed = (uint64_t)system.f_blocks * (uint64_t)system.f_bsize / 2;
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (fstatat(folder, newest[i].name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            used += (uint64_t)status.st_blocks * block_size;
        if (i > 0 && used > allowed)
            unlinkat(folder, newest[i].name, 0);
    }
}

void prune_leftovers(int folder, const char *program, bool of_children, uint64_t run_token)
{
    char buffer[NAME_MAX + SINK_RESERVE_LIMIT];
    struct sink prefix = sink_over(buffer, sizeof buffer);
    sink_text(&prefix, program);
    sink_char(&prefix, '.');
    struct pruning pruning = {
        .prefix = sink_slice(&prefix),
        .of_children = of_children,
        .run_token = run_token,
        .limit = of_children ? KEPT_CHILDREN : KEPT_PROCESSES,
    };
    folder_visit(folder, consider, &pruning);
    /* A child may have a seccomp filter that was not written for this call. */
    if (!of_children)
        prune_to_fit(folder, pruning.count);
    if (!pruning.has_seen_clean_end)
        return;
    /*
     * Those that gave up their rights can neither remove their files nor prune. Nor are they
     * crashes.
     */
    pruning.of_clean_ends = true;
    pruning.limit = KEPT_PROCESSES;
    pruning.count = 0;
    folder_visit(folder, consider, &pruning);
}

static void prune_crashes(char *aside)
{
    char *name = strrchr(aside, '/');
    char *label = name ? strstr(name, "." CRASH_LABEL) : NULL;
    if (!label)
        return;
    *name++ = '\0';
    int folder = open(*aside ? aside : "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    struct pruning pruning = {
        .prefix = slice_between(name, label + strlen("." CRASH_LABEL)),
        .any_parentage = true,
        .limit = KEPT_PROCESSES - 1, /* the one just renamed is still locked, and so not counted */
    };
    folder_visit(folder, consider, &pruning);
    close(folder);
}

bool set_crash_aside(const char *path, const struct segment_header *header)
{
    static char buffer[PATH_BUFFER_SIZE];
    char label_buffer[2 * SINK_RESERVE_LIMIT];
    struct sink label = sink_over(label_buffer, sizeof label_buffer);
    sink_text(&label, CRASH_LABEL);
    put_compact_day(&label, header->start_ns);
    sink_char(&label, '-');
    put_compact_time(&label, header->start_ns);
    sink_char(&label, '-');
    for (uint64_t attempt = 0; attempt < 100; attempt++) {
        struct sink aside = sink_over(buffer, sizeof buffer);
        sink_text(&aside, path);
        add_to_file_name(&aside, sink_string(&label), header->pid);
        if (attempt > 0)
            add_to_file_name(&aside, "", attempt);
        if (access(sink_string(&aside), F_OK) == 0)
            continue;
        if (aside.cut || rename(path, aside.begin) != 0)
            return false;
        prune_crashes(aside.begin);
        return true;
    }
    return false;
}
