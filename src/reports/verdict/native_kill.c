#include "reports/verdict/native_kill.h"

#include "reports/verdict/native_words.h"

#include <signal.h>

struct kill_note {
    const char *scope; /* where the kills were counted */
    uint64_t kills;
    uint64_t limit; /* this and the rest are 0 if unknown */
    uint64_t peak;
    uint64_t resident;
};

static bool read_number(const struct process *process, const char *key, uint64_t *number)
{
    return slice_to_decimal(slice_of(process_property(process, key)), number);
}

static bool read_note(const struct process *process, struct kill_note *note)
{
    *note = (struct kill_note){0};
    if (process->summary.ending != ENDING_SIGNAL || process->summary.signal != SIGKILL)
        return false;
    if (read_number(process, "cgroup_oom_kills", &note->kills))
        note->scope = "in its cgroup";
    else if (read_number(process, "machine_oom_kills", &note->kills))
        note->scope = "on the machine";
    read_number(process, "cgroup_memory_limit", &note->limit);
    read_number(process, "cgroup_memory_peak", &note->peak);
    read_number(process, "peak_resident", &note->resident);
    return note->scope != NULL;
}

static const char *size_or(const struct inquiry *inquiry, uint64_t bytes, const char *otherwise)
{
    return bytes > 0 ? spelled_bytes(inquiry, bytes) : otherwise;
}

static const char *spelled_figures(const struct inquiry *inquiry, const struct kill_note *note)
{
    return phrase(inquiry, "cgroup limit %s, cgroup peak %s, the program's own peak %s",
                  size_or(inquiry, note->limit, "none"), size_or(inquiry, note->peak, "unknown"),
                  size_or(inquiry, note->resident, "unknown"));
}

static void cite_count(const struct inquiry *inquiry, const struct kill_note *note)
{
    const struct process *process = inquiry->incident->process;
    inquiry->verdict->signal = "SIGKILL";
    cite_at_time(inquiry, process->summary.end_ns,
                 phrase(inquiry, "the kernel's oom_kill count %s rose by %ju during the run",
                        note->scope, (uintmax_t)note->kills));
}

bool may_be_oom_kill(const struct process *process)
{
    struct kill_note note;
    return read_note(process, &note) && note.kills > 0;
}

bool try_oom_kill(const struct inquiry *inquiry, const struct segment_header *summary)
{
    const struct process *process = inquiry->incident->process;
    struct kill_note note;
    if (!read_note(process, &note) || note.kills == 0)
        return false;
    inquiry->verdict->cause = CAUSE_NATIVE_MEMORY_EXHAUSTED;
    inquiry->verdict->certainty = CERTAINTY_LIKELY;
    set_headline(inquiry, "killed for memory");
    cite_count(inquiry, &note);
    tell(inquiry,
         "%s (pid %u) got SIGKILL while the kernel was killing for want of memory %s (%s). "
         "The kernel's log would settle it, since it names each victim.",
         process_title(process), summary->pid, note.scope, spelled_figures(inquiry, &note));
    advise(inquiry, "Look for \"Killed process %u\" in dmesg; a container's pids differ there.",
           summary->pid);
    advise_memory_report(inquiry);
    return true;
}

bool try_kill_from_outside(const struct inquiry *inquiry, const struct segment_header *summary)
{
    const struct process *process = inquiry->incident->process;
    struct kill_note note;
    if (!read_note(process, &note))
        return false;
    set_headline(inquiry, "killed from outside");
    cite_count(inquiry, &note);
    tell(inquiry,
         "%s (pid %u) was killed from outside, unless it sent itself the SIGKILL. The kernel "
         "killed nothing for want of memory %s (%s).",
         process_title(process), summary->pid, note.scope, spelled_figures(inquiry, &note));
    advise(inquiry, "Look for the sender: a timeout, a supervisor, a failed health check, a "
                    "daemon that watches memory, or a hard limit on CPU time.");
    return true;
}
