#include "probes/cpu/cpu_ledger.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/task.h"
#include "layout/folder.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "ut_probe_cpu.h"

#include <sys/syscall.h>
#include <time.h>

enum {
    TOLERATED_SHARE = 20, /* over many threads, chance moves the total by a few percent */
    NOTICE_COUNT = 1 << 14,
    THREAD_ID_BITS = 22
};

static const char *const reasons[] = {
    [UNSAMPLED_EARLY] = EARLY_TIME_REASON,
    [UNSAMPLED_BLOCKED] = "the sampling signal was blocked or late",
    [UNSAMPLED_NO_TIMER] = "the thread could not be given a timer and a signal stack",
    [UNSAMPLED_UNSEEN] = "the probe did not see the thread start",
    [UNSAMPLED_REST] = "threads were too short, or the probe did not see them start",
};

static struct {
    pid_t id;
    int64_t explained_ns;
    clockid_t left_out; /* 0 for none */
} process;

THREAD_LOCAL struct {
    pid_t id;
    int64_t explained_ns;
} thread;

/*
 * Each thread's id and explained milliseconds, for the thread that ends the process. A list would
 * need a lock, and would break if a thread left unannounced. Two ids may share a place.
 */
static uint64_t notices[NOTICE_COUNT];

NEXT_FUNCTION(syscall)

static int64_t read_clock(clockid_t clock)
{
    struct timespec time = {0};
    next_syscall()(SYS_clock_gettime, clock, &time);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* The kernel's encoding, which libc offers only for a pthread_t. */
static clockid_t clock_of_thread(pid_t id)
{
    return (clockid_t)(~(unsigned)id << 3 | 6);
}

void ledger_explain(int64_t ns)
{
    thread.explained_ns += ns;
    FETCH_ADD(process.explained_ns, ns);
    uint64_t ms = (uint64_t)(thread.explained_ns / NS_PER_MS);
    STORE_RELAXED(notices[thread.id % NOTICE_COUNT], ms << THREAD_ID_BITS | (uint64_t)thread.id);
}

void ledger_add_unsampled(int64_t ns, enum unsampled reason)
{
    ledger_explain(ns);
    Trc_Cpu_unsampled(ns, thread.id, reasons[reason]);
}

static void settle_thread(enum unsampled reason, int64_t tolerance_ns)
{
    int64_t missing = read_clock(CLOCK_THREAD_CPUTIME_ID) - thread.explained_ns;
    if (missing > tolerance_ns)
        ledger_add_unsampled(missing, reason);
}

void ledger_open(void)
{
    STORE_RELAXED(process.id, calling_process());
    thread.id = calling_thread();
    thread.explained_ns = 0;
    ledger_explain(0);
    settle_thread(UNSAMPLED_EARLY, SAMPLE_TOLERANCE_NS);
}

void ledger_close(enum unsampled reason)
{
    if (thread.id == calling_thread())
        settle_thread(reason, reason == UNSAMPLED_NO_TIMER ? 0 : SAMPLE_TOLERANCE_NS);
}

void ledger_leave_out(pthread_t recorders)
{
    clockid_t clock;
    if (pthread_getcpuclockid(recorders, &clock) == 0)
        STORE_RELAXED(process.left_out, clock);
}

void ledger_forget_parent(void)
{
    process.explained_ns = 0;
    process.left_out = 0;
}

/* Gives the time that it has recorded as missing. */
static int64_t settle_other_thread(pid_t id)
{
    uint64_t notice = LOAD_RELAXED(notices[id % NOTICE_COUNT]);
    bool is_anothers = notice != 0 && notice % (1 << THREAD_ID_BITS) != (uint64_t)id;
    if (is_anothers || clock_of_thread(id) == LOAD_RELAXED(process.left_out))
        return 0;
    int64_t missing =
        read_clock(clock_of_thread(id)) - (int64_t)(notice >> THREAD_ID_BITS) * NS_PER_MS;
    if (missing <= SAMPLE_TOLERANCE_NS)
        return 0;
    Trc_Cpu_unsampled(missing, id, reasons[notice ? UNSAMPLED_BLOCKED : UNSAMPLED_UNSEEN]);
    return missing;
}

static void settle_listed_thread(int folder, const char *name, void *missing)
{
    (void)folder;
    pid_t id = (pid_t)strtol(name, NULL, 10);
    *(int64_t *)missing += id > 0 ? settle_other_thread(id) : 0;
}

static int64_t settle_live_threads(void)
{
    int fd = (int)next_syscall()(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    int64_t missing = 0;
    folder_visit(fd, settle_listed_thread, &missing);
    next_syscall()(SYS_close, fd);
    return missing;
}

__attribute__((destructor)) static void settle_process(void)
{
    if (!probe_is_on(PROBE_CPU) || LOAD_RELAXED(process.id) != calling_process())
        return;
    int error = errno;
    clockid_t left_out = LOAD_RELAXED(process.left_out);
    int64_t used = read_clock(CLOCK_PROCESS_CPUTIME_ID) - (left_out ? read_clock(left_out) : 0);
    int64_t missing = used - LOAD_RELAXED(process.explained_ns);
    if (missing > SAMPLE_TOLERANCE_NS)
        missing -= settle_live_threads();
    if (missing > SAMPLE_TOLERANCE_NS + used / TOLERATED_SHARE)
        Trc_Cpu_unsampled(missing, 0, reasons[UNSAMPLED_REST]);
    errno = error;
}
