#include "reports/verdict/native_program.h"

#include "analysis/enablement.h"
#include "model/memory_copy.h"
#include "reports/verdict/native_crash.h"
#include "reports/verdict/native_deadlock.h"
#include "reports/verdict/native_departure.h"
#include "reports/verdict/native_hang.h"
#include "reports/verdict/native_kill.h"
#include "reports/verdict/native_memory.h"
#include "reports/verdict/snap_trigger.h"

bool bears_on_native_verdict(const struct tracepoint *tracepoint)
{
    return tracepoint->type == TYPE_ASSERT;
}

static const char *title_of(const struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    return phrase(inquiry, "%s (pid %u)", process_title(process), process->summary.pid);
}

static void conclude(const struct inquiry *inquiry, enum cause cause)
{
    inquiry->verdict->cause = cause;
    inquiry->verdict->certainty = CERTAINTY_SHOWN;
}

static const struct clue *find_last_assertion(const struct story *story)
{
    const struct clue *last = NULL;
    for (const struct trail *trail = story->trails; trail; trail = trail->hh.next) {
        const struct clue *clue = &trail->latest[ROLE_ASSERTION];
        if (is_there(clue) && (!last || clue->kept.event.steady_ns > last->kept.event.steady_ns))
            last = clue;
    }
    return last;
}

static bool try_assertion(const struct inquiry *inquiry, const struct segment_header *summary)
{
    if (summary->ending != ENDING_ASSERTION)
        return false;
    conclude(inquiry, CAUSE_ASSERTION);
    set_headline(inquiry, "failed assertion");
    inquiry->verdict->signal = signal_name(inquiry, SYSTEM_LINUX, summary->signal);
    const struct clue *clue = find_last_assertion(inquiry->story);
    if (!clue) {
        tell(inquiry, "%s ended by a failed assertion, whose event is not in this trace.",
             title_of(inquiry));
        advise(inquiry, "Read the program's standard error, where the assertion was printed.");
        return true;
    }
    blame_writer(inquiry, clue->kept.event.writer);
    cite_clue(inquiry, clue);
    tell(inquiry, "%s ended on %s: %s", title_of(inquiry), the_thread(inquiry, false),
         message_of(inquiry->section, &clue->kept.event));
    advise(inquiry, "See what led to it with 'tdftrace format --thread %s'.",
           inquiry->verdict->thread);
    return true;
}

bool try_signal(const struct inquiry *inquiry, const struct segment_header *summary)
{
    if (summary->ending != ENDING_SIGNAL)
        return false;
    const char *name = signal_name(inquiry, SYSTEM_LINUX, summary->signal);
    name = name ? name : phrase(inquiry, "signal %u", summary->signal);
    inquiry->verdict->signal = name;
    if (is_signal_of_fault(SYSTEM_LINUX, summary->signal)) {
        conclude(inquiry, CAUSE_CRASH);
        set_headline(inquiry, "%s", name);
        tell(inquiry, "%s died of %s. The trace does not say on which thread.", title_of(inquiry),
             name);
        advise(inquiry, "Start from the last events and the open calls in the summary. For a "
                        "stack, run it again with 'tdftrace run --probe crash'.");
        return true;
    }
    set_headline(inquiry, "killed by %s", name);
    tell(inquiry, "%s was killed by %s, and the trace does not say why.", title_of(inquiry), name);
    advise(inquiry, "Find out who sent the signal%s.",
           slice_is(slice_of(name), "SIGKILL")
               ? "; dmesg tells if it was the kernel's out-of-memory killer"
               : "");
    return true;
}

static void advise_on_missing_ending(const struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    if (!process->summary.run_token) {
        advise(inquiry, "Start it with 'tdftrace run', which records a fatal signal.");
        return;
    }
    if (process->summary.parent_pid)
        advise(inquiry,
               "Ask its parent (pid %u) for its wait status: 'tdftrace run' sees only that of the "
               "program that it starts.",
               process->summary.parent_pid);
    else
        advise(inquiry, "Ask whatever started it for its wait status.");
    if (enablement_of(process, "probe_crash", 0, ALL_TIME).doubts & DOUBT_NOT_PROBED)
        advise(inquiry, "Add '--probe crash', so that each process records its own crash, _exit or "
                        "exec. None can record its own SIGKILL.");
}

static void describe_no_ending(const struct inquiry *inquiry)
{
    const struct incident *incident = inquiry->incident;
    if (incident->process->is_live || incident->is_snap) {
        set_headline(inquiry, "still running");
        tell(inquiry, "%s %s.", title_of(inquiry),
             incident->process->is_live ? "is still running"
                                        : "has no recorded ending in this snap");
        advise(inquiry, "If it hangs, see the calls that were open in 'tdftrace report summary'.");
        return;
    }
    set_headline(inquiry, "no recorded ending");
    const char *core = process_property(incident->process, FOUND_IN_CORE);
    if (core) {
        tell(inquiry,
             "%s has no recorded ending: it crashed, or was still running when the core was taken.",
             title_of(inquiry));
        advise(inquiry, "Open the core %s in gdb, with the program, for the stacks and any signal.",
               core);
        return;
    }
    tell(inquiry,
         "%s has no recorded ending: it was killed, crashed, left by _exit or exec, or was "
         "still running.",
         title_of(inquiry));
    advise_on_missing_ending(inquiry);
}

void judge_native_program(const struct inquiry *inquiry)
{
    /* The first rule that applies writes the verdict. */
    static bool (*const rules[])(const struct inquiry *, const struct segment_header *) = {
        try_crash_record, try_assertion, try_deadlock,          try_departure,
        try_sent_signal,  try_oom_kill,  try_kill_from_outside, try_signal};
    bool is_judged = false;
    for (size_t i = 0; !is_judged && i < COUNT_OF(rules); i++)
        is_judged = rules[i](inquiry, &inquiry->incident->process->summary);
    if (!is_judged && !tell_of_snap_trigger(inquiry))
        describe_no_ending(inquiry);
    consider_failed_allocations(inquiry);
    mention_waits(inquiry);
}
