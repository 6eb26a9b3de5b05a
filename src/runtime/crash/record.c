#include "runtime/crash/record.h"

#include "base/calendar.h"
#include "base/task.h"
#include "runtime/crash/frames.h"
#include "runtime/crash/inspection.h"
#include "runtime/crash/process.h"
#include "runtime/life_cycle/fork.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/lasting.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/identity.h"

#include <errno.h>
#include <tdftrace/generated.h>

enum {
    WORK_STACK_SIZE = 128 * 1024,
    /* Signals that go to a handler are inspected for a hundredth of the time, and 10 ms at once. */
    INSPECTION_SHARE = 100,
    INSPECTION_CREDIT_NS = 10 * INSPECTION_SHARE * NS_PER_MS
};

struct job {
    void (*work)(struct crash_ledger *ledger, const struct job *job);
    struct delivery delivery;
    unsigned flags;
    const struct registers *caller; /* where there is no delivery */
};

void (*announce_crash)(const struct crash_cause *cause);

/* The pid, while this thread may be in a handler: one that jumps out leaves it set. */
static TDFT_PER_THREAD volatile uint32_t handling_in;

/* The program's signal stack may be nearly full. This one belongs to the ledger's lock. */
static _Alignas(16) char work_stack[WORK_STACK_SIZE];

bool is_on_work_stack(void)
{
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)work_stack < sizeof work_stack;
}

/* Null in a child that has yet to start its recording. */
static struct crash_ledger *current_ledger(void)
{
    bool is_running = LOAD_ACQUIRE(life.stage) == STAGE_RUNNING && !was_forked_unseen();
    return is_running ? lasting_crash_ledger() : NULL;
}

static void work_after_moving(void *argument)
{
    const struct job *job = argument;
    /* libc unblocks its own signals, whose frames would go over ours on the stack that we left. */
    stack_t signal_stack;
    bool was_disabled = kernel_sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &signal_stack) == 0;
    if (!in_guard())
        recorder_ready();
    struct crash_ledger *ledger = current_ledger();
    if (ledger)
        job->work(ledger, job);
    change_kernel_mask(SIG_BLOCK, UINT64_MAX);
    if (was_disabled)
        kernel_sigaltstack(&signal_stack, NULL);
}

static void do_job(const struct job *job)
{
    if (recorder_is_stopped() || is_borrowing_memory())
        return;
    int error = errno;
    uint64_t mask = change_kernel_mask(SIG_BLOCK, UINT64_MAX);
    if (take_crash_lock(&crash_process->ledger_lock)) {
        call_on_stack((void *)job, work_after_moving, work_stack + sizeof work_stack);
        if (!crash_process->is_dying)
            STORE_RELEASE(crash_process->ledger_lock, 0);
    }
    change_kernel_mask(SIG_SETMASK, mask);
    errno = error;
}

static bool is_same_fault(const struct crash_signal *earlier, const struct crash_signal *now)
{
    return earlier->number == now->number && earlier->thread == now->thread &&
           earlier->pc == now->pc && earlier->stack_pointer == now->stack_pointer;
}

/* The process may be killed at any point, and a reader then finds no cause or a whole one. */
static void write_cause(struct crash_ledger *ledger, const struct delivery *delivery,
                        unsigned flags, enum crash_state state)
{
    struct crash_signal earlier = ledger->cause.signal;
    STORE_RELAXED(ledger->state, CRASH_NONE);
    FENCE_RELEASE();
    bool is_last_chance = state != CRASH_IN_HANDLER || (flags & CRASH_HANDLER_GAVE_UP);
    inspect_signal(&ledger->cause, delivery, is_last_chance);
    ledger->cause.flags |= (uint16_t)flags;
    if (is_last_chance && (flags & CRASH_HAD_HANDLER) &&
        is_same_fault(&earlier, &ledger->cause.signal))
        ledger->cause.signal.time_ns = earlier.time_ns;
    STORE_RELEASE(ledger->state, state);
}

static void end_recording(const struct crash_ledger *ledger, enum ending ending, int signal)
{
    struct segment_header *segment = &recorder_header()->segment;
    if (announce_crash)
        announce_crash(&ledger->cause);
    if (LOAD_RELAXED(segment->ending) == ENDING_ASSERTION)
        ending = ENDING_ASSERTION;
    STORE_RELAXED(segment->end_ns, clock_ns(CLOCK_REALTIME));
    STORE_RELAXED(segment->signal, (uint32_t)signal);
    STORE_RELEASE(segment->ending, ending);
    /* In a guard, this thread may hold what a flush would wait for. */
    if (!in_guard() && !drain_scribe() && !recorder.startup.is_output_deferred)
        streaming_flush(ending);
}

/* A handler that gives up may return into the fault, or send a signal that any thread can get. */
static bool follows_from_cause(const struct crash_ledger *ledger, const struct crash_signal *now)
{
    const struct crash_cause *cause = &ledger->cause;
    bool is_own_kill = now->code == SI_USER && now->detail == crash_process->pid;
    return ledger->state != CRASH_NONE && (cause->flags & CRASH_HANDLER_GAVE_UP) &&
           (is_same_fault(&cause->signal, now) ||
            (is_own_kill && now->number == cause->signal.number));
}

static void write_death(struct crash_ledger *ledger, const struct job *job)
{
    STORE_RELAXED(crash_process->is_dying, true);
    struct crash_signal now = describe_signal(&job->delivery, (uint32_t)calling_thread());
    struct walk walk = walk_from_signal(&job->delivery);
    struct delivery first = handling_in ? find_open_fault(walk) : (struct delivery){0};
    if (first.context) {
        ledger->later = now;
        ledger->later_depth = take_later_frames(ledger->later_frames, walk);
        write_cause(ledger, &first, CRASH_HAD_HANDLER, CRASH_FATAL);
    } else if (follows_from_cause(ledger, &now)) {
        STORE_RELEASE(ledger->state, CRASH_FATAL);
    } else {
        write_cause(ledger, &job->delivery, job->flags, CRASH_FATAL);
    }
    end_recording(ledger, ENDING_SIGNAL,
                  job->flags & CRASH_NO_ROOM_TO_HANDLE ? SIGSEGV : now.number);
}

static void note_other_thread(const struct delivery *delivery)
{
    struct crash_ledger *ledger = current_ledger();
    uint32_t thread = (uint32_t)calling_thread();
    uint32_t holder = LOAD_RELAXED(crash_process->ledger_lock);
    if (!ledger || holder == 0 || holder == thread)
        return;
    uint32_t place = FETCH_ADD(ledger->other_count, 1);
    if (place >= CRASH_OTHER_THREADS)
        return;
    ledger->others[place] = describe_signal(delivery, thread);
    own_thread_name(ledger->others[place].thread_name);
}

void record_fatal_signal(const struct delivery *delivery, unsigned flags)
{
    if (!recorder_is_stopped() && !is_borrowing_memory())
        note_other_thread(delivery);
    do_job(&(struct job){.work = write_death, .delivery = *delivery, .flags = flags});
}

static void write_handled_signal(struct crash_ledger *ledger, const struct job *job)
{
    int64_t start_ns = clock_ns(CLOCK_MONOTONIC);
    struct delivery first = {0};
    if (handling_in)
        first = find_open_fault(walk_from_signal(&job->delivery));
    write_cause(ledger, first.context ? &first : &job->delivery, job->flags, CRASH_IN_HANDLER);
    int64_t earliest_ns = start_ns - INSPECTION_CREDIT_NS;
    int64_t due_ns = crash_process->next_inspection_ns;
    int64_t cost_ns = (clock_ns(CLOCK_MONOTONIC) - start_ns) * INSPECTION_SHARE;
    STORE_RELAXED(crash_process->next_inspection_ns,
                  (due_ns > earliest_ns ? due_ns : earliest_ns) + cost_ns);
}

/* For a program that faults all the time. It never waits. */
static void note_handled_signal(const struct delivery *delivery, unsigned flags)
{
    struct crash_ledger *ledger = current_ledger();
    uint32_t thread = (uint32_t)calling_thread();
    uint32_t nobody = 0;
    if (!ledger || !COMPARE_EXCHANGE(crash_process->ledger_lock, nobody, thread))
        return;
    struct crash_cause *cause = &ledger->cause;
    if (!(cause->flags & CRASH_HANDLER_GAVE_UP) || (flags & CRASH_HANDLER_GAVE_UP)) {
        STORE_RELAXED(ledger->state, CRASH_NONE);
        FENCE_RELEASE();
        memset(cause, 0, offsetof(struct crash_cause, frames));
        cause->signal = describe_signal(delivery, thread);
        cause->steady_ns = clock_ns(CLOCK_MONOTONIC);
        cause->flags = (uint16_t)(flags | CRASH_STACK_IS_CUT);
        cause->frames[0] = cause->signal.pc;
        cause->depth = 1;
        STORE_RELEASE(ledger->state, CRASH_IN_HANDLER);
    }
    STORE_RELEASE(crash_process->ledger_lock, 0);
}

/* The handler may end the process in a way that we cannot see, so the record comes first. */
uint32_t record_handler_start(const struct delivery *delivery, bool was_reset)
{
    uint32_t outer_handler = handling_in;
    if (recorder_is_stopped())
        return outer_handler;
    unsigned flags = CRASH_HAD_HANDLER | (was_reset ? CRASH_HANDLER_GAVE_UP : 0);
    if (clock_ns(CLOCK_MONOTONIC) < LOAD_RELAXED(crash_process->next_inspection_ns))
        note_handled_signal(delivery, flags);
    else if (!LOAD_RELAXED(crash_process->ledger_lock) || was_reset)
        do_job(&(struct job){.work = write_handled_signal, .delivery = *delivery, .flags = flags});
    handling_in = LOAD_RELAXED(crash_process->pid);
    return outer_handler;
}

/* abort goes on to end the process, and sets the default action where no wrapper sees it. */
static void write_death_if_aborting(struct crash_ledger *ledger, const struct job *job)
{
    if (was_raised_by_abort(&job->delivery))
        write_death(ledger, job);
}

void record_if_aborting(const struct delivery *delivery, unsigned flags)
{
    if (delivery->info->si_signo == SIGABRT && delivery->info->si_code == SI_TKILL)
        do_job(
            &(struct job){.work = write_death_if_aborting, .delivery = *delivery, .flags = flags});
}

void record_handler_return(const struct delivery *delivery, uint32_t outer_handler)
{
    handling_in = outer_handler;
    struct crash_ledger *ledger = current_ledger();
    uint32_t in_handler = CRASH_IN_HANDLER;
    if (ledger && !recorder_is_stopped() &&
        ledger->cause.signal.thread == (uint32_t)calling_thread())
        COMPARE_EXCHANGE(ledger->state, in_handler, CRASH_HANDLED);
    record_if_aborting(delivery, CRASH_HAD_HANDLER);
}

static struct delivery find_fault_above_caller(const struct job *job)
{
    struct walk walk = walk_from(job->caller);
    walk.was_interrupted = false;
    return find_open_fault(walk);
}

static void write_surrender(struct crash_ledger *ledger, const struct job *job)
{
    struct delivery first = find_fault_above_caller(job);
    if (first.context)
        write_cause(ledger, &first, CRASH_HAD_HANDLER | CRASH_HANDLER_GAVE_UP, CRASH_IN_HANDLER);
}

static void write_exit(struct crash_ledger *ledger, const struct job *job)
{
    struct delivery first = find_fault_above_caller(job);
    if (!first.context)
        return;
    /* To exit when another process asks is no crash. */
    const siginfo_t *info = first.info;
    if (info->si_code <= 0 && (uint32_t)info->si_pid != crash_process->pid)
        return;
    write_cause(ledger, &first, CRASH_HAD_HANDLER, CRASH_EXITED);
    end_recording(ledger, ENDING_EXIT_AFTER_FAULT, 0);
}

/* Only the stack can tell whether the handler still runs, or has jumped out. */
static void do_if_in_handler(void (*work)(struct crash_ledger *, const struct job *))
{
    if (!handling_in || handling_in != LOAD_RELAXED(crash_process->pid))
        return;
    struct registers here = {0};
    save_registers(&here);
    do_job(&(struct job){.work = work, .caller = &here});
}

void record_action_reset(void)
{
    do_if_in_handler(write_surrender);
}

void record_exit(void)
{
    if (!LOAD_ACQUIRE(crash_process) || recorder_is_stopped() || is_borrowing_memory())
        return;
    do_if_in_handler(write_exit);
    /* Without us, a thread that is now writing its record would have ended the process by now. */
    if (take_crash_lock(&crash_process->ledger_lock))
        STORE_RELEASE(crash_process->ledger_lock, 0);
    struct crash_ledger *ledger = current_ledger();
    if (ledger)
        STORE_RELAXED(ledger->was_exit_seen, true);
}
