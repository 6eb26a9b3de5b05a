#include "runtime/triggers/actions.h"

#include "base/calendar.h"
#include "base/task.h"
#include "runtime/basics/warn.h"
#include "runtime/destinations/snaps.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/lanes.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has(unsigned due, enum action action)
{
    return due & 1U << action;
}

static void count_suspension(int32_t step)
{
    if (this_thread.suspend_count != (step > 0 ? INT32_MAX : INT32_MIN))
        this_thread.suspend_count += step;
    struct lane *lane = own_lane();
    if (lane)
        lane_refresh_window(lane);
}

void run_actions_before_record(unsigned due)
{
    if (has(due, ACTION_RESUME))
        ring_set_suspended(&recorder.backing.ring, false);
    if (has(due, ACTION_RESUME_THIS))
        count_suspension(1);
}

/*
 * A copy of the process dies in our place. It is made by clone so that no SIGCHLD or fork
 * handler runs.
 */
static void dump_core(void)
{
    guard_try_stack(STACK_FOR_TEXT);
    struct guard guard;
    guard_begin(&guard);
    long child = syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (child == 0) {
        sigset_t only_abort;
        sigfillset(&only_abort);
        sigdelset(&only_abort, SIGABRT);
        signal(SIGABRT, SIG_DFL);
        sigprocmask(SIG_SETMASK, &only_abort, NULL);
        syscall(SYS_kill, calling_process(), SIGABRT);
        syscall(SYS_exit_group, 1);
    }
    int status = 0;
    if (child > 0 && waitpid((pid_t)child, &status, (int)__WCLONE) == child && WCOREDUMP(status))
        warn("a trigger wrote a core file; it has the calling thread only", NULL);
    else
        warn("a trigger could not write a core file; check 'ulimit -c' and kernel.core_pattern",
             NULL);
    guard_end(&guard);
}

static void sleep_a_while(void)
{
    uint32_t ms = SETTING(sleep_ms);
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink length = sink_over(buffer, sizeof buffer);
    sink_unsigned(&length, ms);
    warn("a trigger puts this thread to sleep for ", sink_string(&length), " ms", NULL);
    struct timespec left = {ms / 1000, ms % 1000 * NS_PER_MS};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
    warn("the thread has finished sleeping", NULL);
}

__attribute__((no_sanitize("undefined"))) static void write_through_null(void)
{
    static volatile int *volatile nowhere;
    *nowhere = 0; /* NOLINT(clang-analyzer-core.NullDereference): the fault is the action */
}

void run_actions_after_record(unsigned due)
{
    if (has(due, ACTION_SUSPEND))
        ring_set_suspended(&recorder.backing.ring, true);
    if (has(due, ACTION_SUSPEND_THIS))
        count_suspension(-1);
    if (has(due, ACTION_SNAP))
        snap_and_say_so();
    if (has(due, ACTION_CORE_DUMP))
        dump_core();
    if (has(due, ACTION_SLEEP))
        sleep_a_while();
    if (has(due, ACTION_ABORT) || has(due, ACTION_SEGV))
        streaming_flush(ENDING_UNKNOWN);
    if (has(due, ACTION_ABORT))
        abort();
    if (has(due, ACTION_SEGV))
        write_through_null();
}
