/* The collector reads and writes rings through descriptors, so that none can raise SIGBUS in it. */
#include "runtime/collector/ward.h"

#include "base/io.h"
#include "base/newer_linux.h"
#include "base/pages.h"
#include "base/task.h"
#include "runtime/basics/futex.h"
#include "runtime/collector/descriptors.h"
#include "runtime/collector/folding.h"
#include "runtime/collector/scribe.h"
#include "runtime/files/file_names.h"
#include "runtime/files/leftovers.h"
#include "runtime/streaming/scribe_link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define CALL_PATIENCE_NS (2 * NS_PER_SECOND)

/* Whether some ward has been given the name that the user chose. */
static bool is_name_given;

void ward_drop(struct ward *ward)
{
    close(ward->fd);
    ward->stage = WARD_GONE;
}

bool ward_has_ring(const struct ward *ward)
{
    return ward->stage != WARD_CALLING && ward->stage != WARD_REPLACED && ward->stage != WARD_GONE;
}

static void count_failure(const struct collector_plan *plan, int error)
{
    if (FETCH_ADD(plan->desk->failure_count, 1) == 0)
        STORE_RELAXED(plan->desk->first_error, error);
}

/* The sender's descriptor shares the lock whose end we are to notice, so we need another. */
static int open_again(int fd)
{
    struct stat status;
    errno = EBADF;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDWR)
        return -1;
    char buffer[DESCRIPTOR_PATH_SIZE];
    return open(descriptor_path(fd, buffer), O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static void take_ring(struct ward *ward, const struct collector_plan *plan, int received)
{
    ward->fd = open_again(received);
    if (ward->fd < 0) {
        count_failure(plan, errno);
        return;
    }
    ward->stage = WARD_IDLE;
    struct segment_header header;
    if (!is_name_given && read_segment_header(ward->fd, &header))
        is_name_given = ward->is_first = header.parent_pid == 0;
}

static void take_message(struct ward *ward, const struct collector_plan *plan)
{
    /* From then on the caller's message fails, so none can come after our last look. */
    if (clock_ns(CLOCK_MONOTONIC) - ward->called_ns > CALL_PATIENCE_NS)
        shutdown(ward->fd, SHUT_RD);
    struct collector_message message;
    int received;
    bool has_come = local_receive(ward->fd, &message, sizeof message, &received);
    if (!has_come && errno == EAGAIN)
        return;
    ward_drop(ward);
    bool is_family = has_come && message.secret == plan->address.secret;
    if (is_family && message.error)
        count_failure(plan, (int)message.error);
    else if (is_family)
        take_ring(ward, plan, received);
    if (received >= 0)
        close(received);
}

static struct scribe_link read_link(const struct ward *ward)
{
    struct scribe_link link;
    return read_all_at(ward->fd, &link, sizeof link, LINK_OFFSET) ? link : (struct scribe_link){0};
}

/* Sets one word of the link, and wakes those who sleep on another. */
static void tell(const struct ward *ward, size_t word, int32_t value, size_t awaited_word)
{
    write_all_at(ward->fd, &value, sizeof value, LINK_OFFSET + word);
    char *page = mmap(NULL, CONTROL_OFFSET, PROT_READ, MAP_SHARED, ward->fd, 0);
    if (page == MAP_FAILED)
        return;
    shared_futex_wake((void *)(page + LINK_OFFSET + awaited_word));
    munmap(page, CONTROL_OFFSET);
}

void ward_wake_scribe(const struct ward *ward)
{
    const size_t word = offsetof(struct scribe_link, is_called);
    if (ward->stage == WARD_SCRIBED)
        tell(ward, word, 1, word);
}

static void fail(struct ward *ward, const struct collector_plan *plan, int error)
{
    count_failure(plan, error);
    tell(ward, offsetof(struct scribe_link, error), error,
         offsetof(struct scribe_link, rounds_done));
    ward->stage = WARD_FAILED;
}

static int be_scribe(const struct ward *ward, const struct collector_plan *plan)
{
    prctl(PR_SET_NAME, "tdft-scribe");
    close_all_but(&ward->fd, 1);
    struct scribe_job job = {
        .ring_fd = ward->fd,
        .desk = serves_run(plan) ? plan->desk : NULL,
        .pid = (uint32_t)ward->peer.pid,
        .options = {plan->options[POOL_ORDINARY], plan->options[POOL_RESERVED]},
        .outputs = serves_run(plan) ? pages_allocate(sizeof *job.outputs) : plan->outputs,
    };
    struct file_option beside = {0};
    if (serves_run(plan) && !ward->is_first) {
        struct sink pattern = sink_over(beside.pattern, sizeof beside.pattern);
        sink_text(&pattern, plan->options[POOL_ORDINARY]->pattern);
        add_to_file_name(&pattern, "", job.pid);
        sink_string(&pattern);
        if (pattern.cut)
            return ENAMETOOLONG;
        job.options[POOL_ORDINARY] = &beside;
    }
    return job.outputs ? scribe_write(&job) : ENOMEM;
}

static void start_scribe(struct ward *ward, const struct collector_plan *plan)
{
    /* Without the handlers of the program that this process is a copy of. */
    ward->scribe = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (ward->scribe == 0)
        _exit(be_scribe(ward, plan));
    if (ward->scribe > 0)
        ward->stage = WARD_SCRIBED;
    else
        fail(ward, plan, errno);
}

static void remove_ring(const struct ward *ward)
{
    char buffer[DESCRIPTOR_PATH_SIZE];
    char path[PATH_MAX] = "";
    struct stat status;
    if (fstat(ward->fd, &status) == 0 && status.st_uid == ward->peer.uid &&
        readlink(descriptor_path(ward->fd, buffer), path, sizeof path - 1) > 0)
        remove_unused_file(ward->fd, path);
}

/* Under `run` the address is in the environment, so the process may be back after an exec. */
static void part_from(struct ward *ward, const struct collector_plan *plan)
{
    ward_drop(ward);
    ward->fd = serves_run(plan) ? (int)syscall(SYS_pidfd_open, ward->peer.pid, 0) : -1;
    if (ward->fd >= 0 || (serves_run(plan) && errno != ESRCH))
        ward->stage = WARD_REPLACED;
}

/* Before Linux 5.3 there is only the pid, and a zombie has no memory. */
static bool has_ended_for_good(const struct ward *ward)
{
    if (ward->fd >= 0)
        return poll(&(struct pollfd){ward->fd, POLLIN, 0}, 1, 0) != 0;
    char size_in_pages;
    return read_process_file(ward->peer.pid, "statm", &size_in_pages, 1) != 1 ||
           size_in_pages == '0';
}

/* A ring whose process may have crashed stays for --last, except among the many of a `run`. */
static bool is_litter(const struct ward *ward, const struct collector_plan *plan)
{
    struct segment_header header;
    if (read_link(ward).is_kept || !read_segment_header(ward->fd, &header))
        return false;
    uint32_t program_pid = LOAD_RELAXED(plan->desk->program_pid);
    return header.ending == ENDING_CLEAN || (header.ending == ENDING_UNKNOWN && program_pid != 0 &&
                                             program_pid != (uint32_t)ward->peer.pid);
}

void ward_note_scribe_end(struct ward *ward, const struct collector_plan *plan, int status)
{
    if (status != 0) {
        fail(ward, plan, WIFEXITED(status) ? WEXITSTATUS(status) : ECANCELED);
        return;
    }
    if (is_litter(ward, plan))
        remove_ring(ward);
    part_from(ward, plan);
}

static void tend_idle(struct ward *ward, const struct collector_plan *plan)
{
    /* In this order, since it may begin to record and end between the two looks. */
    bool has_ended = !file_is_in_use(ward->fd);
    if (read_link(ward).is_ready) {
        start_scribe(ward, plan);
    } else if (has_ended) {
        remove_ring(ward);
        part_from(ward, plan);
    }
}

static void complete_starter(struct ward *ward, const struct collector_plan *plan)
{
    struct segment_header header;
    if (read_segment_header(plan->stream_fd, &header) && header.ending == ENDING_UNKNOWN)
        fold_ring(ward->fd, plan->stream_fd);
    close(plan->stream_fd);
    ward_drop(ward);
}

void ward_tend(struct ward *ward, const struct collector_plan *plan)
{
    if (ward->stage == WARD_CALLING)
        take_message(ward, plan);
    if (ward->stage == WARD_IDLE)
        tend_idle(ward, plan);
    if (ward->stage == WARD_FAILED && !file_is_in_use(ward->fd))
        part_from(ward, plan);
    if (ward->stage == WARD_STARTER && !file_is_in_use(ward->fd))
        complete_starter(ward, plan);
    if (ward->stage == WARD_REPLACED && has_ended_for_good(ward))
        ward_drop(ward);
}
