#include "runtime/collector/collector.h"

#include "base/atomic.h"
#include "base/task.h"
#include "runtime/basics/futex.h"
#include "runtime/basics/masking.h"
#include "runtime/collector/serving.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define LOOK_INTERVAL_NS (50 * NS_PER_MS)

static void *do_nothing(void *unused)
{
    return unused;
}

static bool can_start_thread(void)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, do_nothing, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

/* After unshare(CLONE_NEWPID), a new child would be the init of a namespace. It needs /proc too. */
static bool children_share_our_pids(void)
{
    struct stat ours;
    struct stat theirs;
    if (stat("/proc/thread-self/ns/pid_for_children", &theirs) == 0)
        return stat("/proc/thread-self/ns/pid", &ours) == 0 && ours.st_ino == theirs.st_ino;
    /* That file came with Linux 4.12. Any version refuses such a process a new thread. */
    return stat("/proc/self/fd", &ours) == 0 && can_start_thread();
}

/* A child with no exit signal, which neither the program's wait nor its debugger will meet. */
static pid_t spawn(const struct collector_plan *plan)
{
    sigset_t earlier;
    block_all_signals(&earlier);
    long pid = syscall(SYS_clone, CLONE_UNTRACED, 0, 0, 0, 0);
    if (pid == 0)
        serve(plan);
    unblock_signals_since(&earlier);
    return (pid_t)pid;
}

bool collector_start(struct collector *collector, struct collector_plan plan)
{
    if (!children_share_our_pids() || !address_invent(&plan.address))
        return false;
    plan.desk =
        mmap(NULL, sizeof *plan.desk, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (plan.desk == MAP_FAILED)
        return false;
    plan.starter = calling_process();
    *collector = (struct collector){spawn(&plan), plan.address, plan.desk};
    /* Its first answer shows that it has let go of our files, and is taking calls. */
    if (collector->pid > 0 && collector_settle(collector, false)) {
        madvise(plan.desk, sizeof *plan.desk, MADV_DONTFORK);
        return true;
    }
    munmap(plan.desk, sizeof *plan.desk);
    *collector = (struct collector){0};
    return false;
}

static bool has_ended(pid_t pid, int flags)
{
    return waitpid(pid, NULL, (int)((unsigned)flags | __WALL)) != 0;
}

bool collector_settle(struct collector *collector, bool dismisses)
{
    struct collector_desk *desk = collector->desk;
    STORE_RELAXED(desk->is_dismissed, dismisses);
    uint32_t ticket = FETCH_ADD(desk->asked, 1) + 1;
    /* This only saves time. It fails once we have become another user. */
    bool is_alive = !has_ended(collector->pid, WNOHANG);
    if (is_alive)
        kill(collector->pid, SIGCHLD);
    while (is_alive && LOAD_ACQUIRE(desk->answered) != ticket) {
        shared_futex_wait_for(&desk->answered, ticket - 1, LOOK_INTERVAL_NS);
        is_alive = !has_ended(collector->pid, WNOHANG);
    }
    if (is_alive && LOAD_RELAXED(desk->is_leaving))
        has_ended(collector->pid, 0);
    return LOAD_ACQUIRE(desk->answered) == ticket;
}
