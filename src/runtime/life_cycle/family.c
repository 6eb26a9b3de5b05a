#include "runtime/life_cycle/family.h"

#include "base/io.h"
#include "loader/sandbox.h"
#include "runtime/basics/warn.h"
#include "runtime/collector/collector.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    /* The collector is a copy of the process, and would keep what the process then overwrites. */
    LARGEST_COPY = 256 << 20,
    FEWEST_FORKS_PER_SWEEP = 16,
};

static struct {
    struct collector_address address;
    struct collector own_collector;
    int first_seccomp_mode;
    uint64_t first_sandbox_depth; /* only if there was a filter from the start */
    bool is_handed_over;
    bool has_tried_collector;
    bool may_have_spares; /* it has forked, or comes from a child that never traced */
    int32_t forks_until_sweep;
} family;

/* A filter that came after the start may kill for a call that the program would never make. */
static bool has_new_filter(void)
{
    if (prctl(PR_GET_SECCOMP) != family.first_seccomp_mode)
        return true;
    uint64_t depth = family.first_seccomp_mode ? sandbox_depth() : UINT64_MAX;
    return depth != UINT64_MAX && depth > family.first_sandbox_depth;
}

static void make_spare(void)
{
    int fd = backing_reserve(&recorder.backing, &recorder.startup, &recorder.identity,
                             family.address.number != 0);
    if (fd < 0)
        return;
    /* On a file system without locks, the collector would take this process for dead. */
    family.is_handed_over = family.address.number && flock(fd, LOCK_EX | LOCK_NB) == 0 &&
                            hand_over_ring(&family.address, fd);
    close(fd);
    /* With no name and no scribe, it would pass for a file and be none. */
    if (!family.is_handed_over && !recorder.backing.path[0])
        backing_drop_spare(&recorder.backing);
}

void family_join(void)
{
    family.first_seccomp_mode = prctl(PR_GET_SECCOMP);
    family.first_sandbox_depth = family.first_seccomp_mode ? sandbox_depth() : 0;
    /* The collector of a `run` knows only the file that -o named. */
    if (!recorder.identity.run_token || !recorder.startup.output.pattern[0] ||
        recorder.startup.exception_output.pattern[0])
        return;
    struct collector_address address = address_from_environment();
    if (!address.number || family.first_sandbox_depth > address.sandbox_depth)
        return;
    family.address = address;
    make_spare();
}

void family_enter_child(bool has_started)
{
    struct backing *backing = &recorder.backing;
    struct mapped_file parents_spare = backing->spare;
    backing->spare = (struct mapped_file){0};
    family.own_collector.pid = 0;
    family.is_handed_over = false;
    family.has_tried_collector = has_started;
    family.may_have_spares = parents_spare.start != NULL;
    family.forks_until_sweep = 0;
    if (has_started && !has_new_filter())
        make_spare();
    if (parents_spare.start)
        munmap(parents_spare.start, parents_spare.size);
}

/* A collector removes the spares that it was given. Returns how many files are left. */
static size_t sweep(void)
{
    if (family.address.number || has_new_filter())
        return 0;
    return backing_sweep(&recorder.backing, &recorder.startup);
}

void family_note_fork(void)
{
    STORE_RELAXED(family.may_have_spares, true);
    /* The more files there are the rarer the sweeps, so that a fork's share stays small. */
    if (FETCH_SUB(family.forks_until_sweep, 1) == -FEWEST_FORKS_PER_SWEEP)
        STORE_RELAXED(family.forks_until_sweep, (int32_t)(sweep() / 4));
}

void family_start_stream(void)
{
    if (!drain_init(family.is_handed_over && recorder.backing.was_spare))
        warn("out of memory; going on without output files", NULL);
    if (drain_opening_error() && !has_new_filter())
        report_no_stream(&family.address, drain_opening_error());
}

static bool is_small(void)
{
    char text[128];
    ssize_t size = read_small_file("/proc/self/statm", text, sizeof text);
    struct slice fields = {text, size > 0 ? (size_t)size : 0};
    uint64_t resident_pages;
    slice_take_until(&fields, ' ');
    return slice_to_decimal(slice_take_until(&fields, ' '), &resident_pages) &&
           resident_pages * (uint64_t)getpagesize() <= LARGEST_COPY;
}

static int open_own(const char *path)
{
    return open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static int open_ring_if_locked(void)
{
    int fd = open_own(recorder.backing.path);
    if (fd < 0 || file_is_in_use(fd))
        return fd;
    close(fd);
    return -1;
}

static struct collector_plan plan_collector(struct output *outputs)
{
    const struct file_option *output = &recorder.startup.output;
    const struct file_option *exception = &recorder.startup.exception_output;
    /* What is folded in would break a size limit, and would not be told apart by pool. */
    bool can_fold = output->pattern[0] && !output->size && !exception->pattern[0];
    return (struct collector_plan){
        .options = {output->pattern[0] ? output : NULL, exception->pattern[0] ? exception : NULL},
        .outputs = outputs,
        .ring_fd = open_ring_if_locked(),
        .stream_fd = can_fold ? open_own(outputs[POOL_ORDINARY].file.path) : -1,
    };
}

void family_start_collector(void)
{
    if (family.has_tried_collector)
        return;
    family.has_tried_collector = true;
    struct output *outputs = drain_outputs();
    if (!outputs || drain_opening_error() || has_new_filter() || !is_small())
        return;
    struct collector_plan plan = plan_collector(outputs);
    if (collector_start(&family.own_collector, plan))
        family.address = family.own_collector.address;
    if (plan.ring_fd >= 0)
        close(plan.ring_fd);
    if (plan.stream_fd >= 0)
        close(plan.stream_fd);
}

/* `run` completes the streams before it returns, unless this process has outlived its parent. */
static bool is_awaited_by_run(void)
{
    uint32_t parent = recorder.identity.parent_pid;
    return recorder.identity.run_token && (!parent || (uint32_t)getppid() == parent);
}

void family_leave(void)
{
    bool may_have_spares = LOAD_RELAXED(family.may_have_spares);
    if (may_have_spares)
        sweep();
    /* Whoever waits for this process can then read the streams of the children that it awaited. */
    if (family.own_collector.pid && !has_new_filter())
        collector_settle(&family.own_collector, !may_have_spares);
    else if (drain_scribe() && !has_new_filter() && !is_awaited_by_run())
        streaming_flush(ENDING_UNKNOWN);
}
