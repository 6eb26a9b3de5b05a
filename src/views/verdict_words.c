#include "views/verdict_words.h"

#include "base/zone.h"
#include "reports/common/incident_list.h"

void put_verdict_title(struct sink *out, const struct section *section,
                       const struct verdict *verdict)
{
    if (section->verdicts.count > 1)
        sink_printf(out, "Incident %zu: ", number_of_verdict(section, verdict));
    else
        sink_text(out, "Verdict: ");
    sink_text(out, cause_name(verdict->cause));
    if (verdict->certainty != CERTAINTY_NONE)
        sink_printf(out, " (%s)", certainty_name(verdict->certainty));
    if (verdict->recurrence_of)
        sink_printf(out, ", a repeat of incident %zu",
                    number_of_verdict(section, verdict->recurrence_of));
}

const char *title_of_stack(const struct verdict *verdict)
{
    return verdict->lacks_inner_frames
               ? "Outer part of the stack (the innermost frames were overwritten)"
               : "Stack, innermost first";
}

static const char *words_for_moment(enum moment moment)
{
    if (moment == MOMENT_OF_INCIDENT)
        return "";
    return moment == MOMENT_OF_FAULT ? " (the fault)" : " (start of the dumps)";
}

void put_verdict_place(struct sink *out, const struct section *section,
                       const struct verdict *verdict)
{
    const struct incident *incident = verdict->incident;
    size_t start = sink_size(out);
    if (incident->life->pid != 0)
        sink_printf(out, "Pid: %ju   ", (uintmax_t)incident->life->pid);
    if (incident->has_time) {
        sink_text(out, "Time: ");
        put_verdict_time(out, verdict, true);
        sink_printf(out, "%s   ", words_for_moment(verdict->moment));
    }
    if (verdict->thread && verdict->thread_name)
        sink_printf(out, "Thread: %s %s   ", verdict->thread, verdict->thread_name);
    else if (verdict->thread || verdict->thread_name)
        sink_printf(out, "Thread: %s   ", verdict->thread ? verdict->thread : verdict->thread_name);
    /* Evidence gives only the names of files, which several folders may share. */
    if (section->verdicts.count > 1)
        sink_printf(out, "File: %s   ", incident->file);
    if (sink_size(out) > start)
        sink_rewind(out, sink_size(out) - strlen("   "));
}

void put_evidence_time(struct sink *out, const struct evidence *evidence)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink time = sink_over(buffer, sizeof buffer);
    put_zoned_time(&time, evidence->time_ns);
    struct slice of_day = sink_slice(&time);
    slice_take_until(&of_day, 'T');
    sink_put(out, of_day);
}

void put_evidence_place(struct sink *out, const struct evidence *evidence)
{
    sink_text(out, basename(evidence->file));
    if (evidence->line > 0) {
        sink_printf(out, ":%zu", evidence->line);
        return;
    }
    sink_char(out, ' ');
    put_evidence_time(out, evidence);
}
