#include "reports/verdict/recorded_jvm.h"

#include "model/crash_record.h"
#include "reports/verdict/clue_words.h"
#include "reports/verdict/last_collections.h"
#include "reports/verdict/last_steps.h"
#include "reports/verdict/native_crash.h"
#include "reports/verdict/native_deadlock.h"
#include "reports/verdict/native_departure.h"
#include "reports/verdict/native_kill.h"
#include "reports/verdict/native_program.h"
#include "reports/verdict/standing.h"
#include "reports/verdict/weighing.h"

enum end {
    END_NOT_YET,
    END_BY_EXIT,
    END_BY_FAULT,
    END_BY_KILL,
    END_UNRECORDED,
};

static enum end end_of_jvm(const struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    const struct segment_header *summary = &process->summary;
    if (summary->ending == ENDING_SIGNAL)
        return is_signal_of_fault(SYSTEM_LINUX, summary->signal) ? END_BY_FAULT : END_BY_KILL;
    if (ending_is_death(summary->ending))
        return END_BY_FAULT;
    if (has_departed(inquiry))
        return END_BY_EXIT;
    return process->is_live || inquiry->incident->is_snap ? END_NOT_YET : END_UNRECORDED;
}

/* A JVM survives these, unless it then chooses to end. */
static bool is_survivable(enum cause cause)
{
    return cause != CAUSE_CRASH && cause != CAUSE_ASSERTION;
}

/* Whether the JVM's own events or its javacore tell of a fault at the very end. */
static bool has_last_fault(const struct inquiry *inquiry, const struct opinion *opinion)
{
    if (!cause_is_fault(opinion->cause) || opinion == &inquiry->of_javacore)
        return cause_is_fault(opinion->cause);
    return opinion->standing == STANDING_LEADS &&
           (!opinion->trail || is_near_end(inquiry, opinion->trail->last));
}

static void cite_survived_fault(const struct inquiry *inquiry)
{
    const struct opinion *fault =
        cause_is_fault(inquiry->of_trace.cause) ? &inquiry->of_trace : &inquiry->survived;
    if (fault->cause && fault->trail)
        cite_clue_as(inquiry, fault->clue,
                     phrase(inquiry, "Earlier, on %s, a sign of %s: %s",
                            thread_title(inquiry->section, fault->trail->writer),
                            cause_name(fault->cause),
                            words_of_clue(inquiry->section, fault->clue)));
}

static const char *title_of(const struct inquiry *inquiry)
{
    return phrase(inquiry, "The JVM (pid %u)", inquiry->incident->process->summary.pid);
}

static void tell_of_kill(const struct inquiry *inquiry)
{
    const struct segment_header *summary = &inquiry->incident->process->summary;
    if (!try_oom_kill(inquiry, summary) && !try_kill_from_outside(inquiry, summary))
        try_signal(inquiry, summary);
}

static void tell_of_missing_end(const struct inquiry *inquiry)
{
    set_headline(inquiry, "killed, or no recorded ending");
    tell(inquiry,
         "%s has no recorded ending: it was killed, as by kill -9 or the kernel's out-of-memory "
         "killer, unless it died without a dump or this file was copied while it ran.",
         title_of(inquiry));
    advise(inquiry,
           "Look for \"Killed process %u\" in dmesg, and for OOMKilled or a failed "
           "liveness probe in an orchestrator's events.",
           inquiry->incident->process->summary.pid);
    advise(inquiry, "Start it with 'tdftrace run --probe jvm', which records the signal and "
                    "whether the kernel was killing for memory.");
}

static void tell_of_running(const struct inquiry *inquiry)
{
    set_headline(inquiry, "still running");
    tell(inquiry, "%s %s.", title_of(inquiry),
         inquiry->incident->process->is_live ? "is still running"
                                             : "was running when this snap was taken");
    advise(inquiry, "If it hangs, take three javacores with kill -3, 30 seconds apart.");
}

/* For a JVM whose events show no reason to end. */
static void describe_last_state(struct inquiry *inquiry, enum end end)
{
    const struct story *story = inquiry->story;
    const struct clue *shutdown = story->exit ? story->exit : story->winding_up;
    if (end == END_BY_KILL)
        tell_of_kill(inquiry);
    else if (end == END_UNRECORDED)
        tell_of_missing_end(inquiry);
    else
        tell_of_running(inquiry);
    if (shutdown) {
        tell(inquiry, " It had begun to shut down.");
        cite_clue(inquiry, shutdown);
    }
    tell_of_last_collections(inquiry);
    tell(inquiry, " Not known: what it allocated since, what held its native memory, and its "
                  "threads' Java stacks.");
    cite_survived_fault(inquiry);
    involve_last_active_threads(inquiry);
}

/* The fault is real, but does not by itself end a JVM in this way. */
static void add_abrupt_end(const struct inquiry *inquiry, enum end end)
{
    struct verdict *verdict = inquiry->verdict;
    const struct segment_header *summary = &inquiry->incident->process->summary;
    if (end == END_BY_KILL) {
        verdict->signal = signal_name(inquiry, SYSTEM_LINUX, summary->signal);
        tell(inquiry, " The JVM was then killed by signal %u.", summary->signal);
    } else {
        tell(inquiry, " The recording then stops with no ending, as when a JVM is killed.");
    }
    if (verdict->cause == CAUSE_UNCAUGHT_EXCEPTION) {
        verdict->certainty = CERTAINTY_LIKELY;
        tell(inquiry, " Whatever killed it would settle whether this was the reason.");
    }
    if (verdict->cause != CAUSE_HEAP_EXHAUSTED)
        tell_of_last_collections(inquiry);
}

static void describe_plain_exit(const struct inquiry *inquiry)
{
    const char *status = process_property(inquiry->incident->process, "exit_status");
    bool has_failed = status && strcmp(status, "0") != 0;
    if (!has_failed) {
        inquiry->verdict->cause = CAUSE_NONE;
        inquiry->verdict->certainty = CERTAINTY_LIKELY;
    }
    set_headline(inquiry, "exited%s%s", status ? " with status " : "", status ? status : "");
    tell(inquiry,
         "%s %s, and the recording shows neither a fault nor its shutdown; its standard error "
         "would settle why.",
         title_of(inquiry), inquiry->verdict->headline);
}

/* The crash probe has the signal and the stack, which the JVM's own events lack. */
static bool try_probes_crash(struct inquiry *inquiry, const struct opinion *opinion, enum end end)
{
    const struct segment_header *summary = &inquiry->incident->process->summary;
    bool jvm_says_more =
        has_last_fault(inquiry, opinion) &&
        (opinion == &inquiry->of_javacore || opinion->cause == CAUSE_ASSERTION ||
         opinion->cause == CAUSE_HEAP_EXHAUSTED || opinion->cause == CAUSE_NATIVE_MEMORY_EXHAUSTED);
    if (jvm_says_more)
        return false;
    bool is_judged = try_crash_record(inquiry, summary) || try_sent_signal(inquiry, summary);
    bool jvm_shows_crash = has_last_fault(inquiry, opinion) && opinion->cause == CAUSE_CRASH;
    if (!is_judged && end == END_BY_FAULT && !jvm_shows_crash) {
        judge_native_program(inquiry);
        is_judged = true;
    }
    if (is_judged)
        inquiry->of_trace = inquiry->of_javacore = (struct opinion){0};
    return is_judged;
}

void judge_recorded_jvm(struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    const struct opinion *opinion = weigh_opinions(inquiry);
    enum end end = end_of_jvm(inquiry);
    if (try_probes_crash(inquiry, opinion, end))
        return;
    bool is_abrupt = end == END_BY_KILL || end == END_UNRECORDED;
    bool is_explained = has_last_fault(inquiry, opinion) &&
                        !(is_survivable(opinion->cause) && may_be_oom_kill(process));
    if ((is_abrupt || end == END_NOT_YET) && !is_explained) {
        if (!try_deadlock(inquiry, &process->summary))
            describe_last_state(inquiry, end);
        inquiry->of_trace = inquiry->of_javacore = (struct opinion){0};
        return;
    }
    if (end == END_BY_EXIT && !opinion->cause && !inquiry->story->exit && !inquiry->javacore) {
        describe_plain_exit(inquiry);
        return;
    }
    adopt_opinion(inquiry, opinion);
    struct verdict *verdict = inquiry->verdict;
    if (is_abrupt && is_survivable(verdict->cause))
        add_abrupt_end(inquiry, end);
    if (end == END_BY_FAULT && !verdict->signal)
        verdict->signal = signal_name(inquiry, SYSTEM_LINUX, process->summary.signal);
}

static bool has_jvm_components(const struct process *process)
{
    for (size_t i = 0; i < process->components.count; i++) {
        if (component_is_of_jvm(process->components.items[i]))
            return true;
    }
    return false;
}

bool try_copy_of_jvm(const struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    const struct segment_header *summary = &process->summary;
    struct crash_ledger record;
    if (!summary->parent_pid || !has_jvm_components(process) ||
        !read_crash_record(process, &record) || !crash_ended_process(&record) ||
        record.cause.signal.code > 0 || record.cause.signal.detail != summary->pid)
        return false;
    inquiry->verdict->cause = CAUSE_NONE;
    inquiry->verdict->certainty = CERTAINTY_LIKELY;
    set_headline(inquiry, "a JVM's copy for a core");
    tell(inquiry,
         "Process %u was forked by the JVM %u and sent itself a signal, which is how OpenJ9 writes "
         "a core. The JVM's own verdict would settle why.",
         summary->pid, summary->parent_pid);
    return true;
}
