#include "analysis/coverage.h"
#include "analysis/enablement.h"
#include "analysis/why.h"
#include "base/escape.h"
#include "base/units.h"
#include "base/zone.h"
#include "cli/filters.h"
#include "cli/traces.h"
#include "model/javacore.h"

enum {
    LABEL_WIDTH = 12
};

static const char *why;

static const struct flag flags[] = {
    {"why", 0, "TRACEPOINT", "say why app.4 or Trc_App_open is not in the trace", .value = &why},
    {0},
};

static void put_label(struct sink *out, const char *label)
{
    sink_printf(out, "%-*s", LABEL_WIDTH, label);
}

static void put_lines(struct sink *out, const char *label, const char *text)
{
    for (struct slice rest = slice_of(text); rest.size > 0;) {
        struct slice line = slice_take_line(&rest);
        if (line.size == 0)
            continue;
        put_label(out, label);
        escape_for_terminal(out, line);
        sink_char(out, '\n');
        label = "";
    }
}

static void put_identity(struct sink *out, const struct process *process)
{
    static const char *const kinds[] = {"", "recorder file", "snap", "stream", "archive"};
    static const char *const clocks[] = {"the CPU's counter", "the monotonic clock",
                                         "OpenJ9's counter", "a counter with no unit"};
    const struct segment_header *summary = &process->summary;
    put_lines(out, "File:", process->path);
    put_label(out, "Format:");
    sink_printf(out, "%s %s, %d-bit, %s-endian\n", process->format_name, kinds[summary->kind],
                8 * summary->pointer_size, process->encoding.big_endian ? "big" : "little");
    put_lines(out, "Command:", process_property(process, "command"));
    put_lines(out, "Runtime:", process_property(process, "runtime"));
    put_lines(out, "Host:", process_property(process, "host"));
    if (summary->pid) {
        put_label(out, "Process:");
        sink_printf(out, summary->parent_pid ? "%u, forked from %u\n" : "%u\n", summary->pid,
                    summary->parent_pid);
    }
    put_label(out, "Started:");
    put_zoned_time(out, summary->start_ns);
    sink_char(out, '\n');
    put_label(out, "Ended:");
    put_ending(out, process);
    sink_char(out, '\n');
    put_lines(out, "Clock:",
              summary->clock_source < COUNT_OF(clocks) ? clocks[summary->clock_source] : "unknown");
    put_lines(out, "Options:", process->options);
    if (process->is_suspended)
        put_lines(out, "Suspended:", "yes");
}

static void put_modules(struct sink *out, const struct process *process)
{
    const char *label = "Enabled:";
    for (size_t i = 0; i < process->components.count; i++) {
        const struct component *component = process->components.items[i];
        if (!component->active ||
            enablement_of(process, component->name, 0, ALL_TIME).doubts & DOUBT_NOT_PROBED)
            continue;
        size_t enabled = 0;
        for (size_t id = 0; id < component->stored.count; id++)
            enabled += component->active[id] != 0;
        put_label(out, label);
        escape_for_terminal(out, slice_of(component->name));
        sink_printf(out, ": %zu of %u tracepoints\n", enabled, component->stored.count);
        label = "";
    }
}

static void put_losses(struct sink *out, uint64_t events, uint64_t gaps)
{
    if (events > 0) {
        sink_text(out, ", ");
        put_grouped(out, events);
        sink_text(out, " lost");
    }
    if (gaps > 0)
        sink_printf(out, ", %ju gap%s of unknown size", (uintmax_t)gaps, gaps == 1 ? "" : "s");
}

static int time_column_width(void)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink sample = sink_over(buffer, sizeof buffer);
    put_zoned_time(&sample, 0);
    return (int)sink_size(&sample) + 2;
}

static void put_thread(struct sink *out, const struct thread_tally *thread)
{
    sink_printf(out, "%-14s ", thread->writer->thread->label);
    size_t start = sink_size(out);
    put_grouped(out, thread->tally.events);
    sink_pad_left(out, start, 11, ' ');
    sink_text(out, "  ");
    start = sink_size(out);
    if (thread->tally.events > 0 && process_has_dates(thread->writer->thread->process)) {
        put_zoned_time(out, thread->tally.first.time_ns);
        sink_text(out, "  ");
        put_zoned_time(out, thread->tally.last.time_ns);
    }
    sink_pad_right(out, start, 2 * (size_t)time_column_width());
    escape_for_terminal(out, slice_of(latest_name(thread->writer)->text));
    put_losses(out, thread->lost_events, thread->gaps);
    sink_char(out, '\n');
}

static void put_steps(struct sink *out, const struct clock_steps *steps)
{
    for (size_t i = 0; i < steps->found.count; i++) {
        put_label(out, i == 0 ? "Steps:" : "");
        sink_text(out, "the system clock was ");
        put_clock_step(out, &steps->found.items[i]);
        sink_char(out, '\n');
    }
}

static void put_coverage(struct sink *out, const struct process *process,
                         const struct census *census)
{
    struct coverage coverage = {process->model, census, NULL};
    unsigned doubts = coverage_of(&coverage, &(struct question){process, .period = ALL_TIME});
    put_label(out, "History:");
    sink_text(out, doubts ? "partial: " : "complete");
    put_doubts(out, doubts);
    sink_char(out, '\n');
}

static void put_process(struct sink *out, struct trace *trace, const struct process *process)
{
    struct census census = {0};
    census_take(&census, trace, &(struct filter){.process = process});
    put_identity(out, process);
    put_steps(out, &census.steps);
    put_modules(out, process);
    put_coverage(out, process, &census);
    put_label(out, "Events:");
    put_grouped(out, census.total.events);
    put_losses(out, census.lost_events, census.gaps);
    sink_char(out, '\n');
    if (census.threads.count > 0)
        sink_printf(out, "\n%-14s %11s  %-*s%-*sName\n", "Thread", "Events", time_column_width(),
                    "First", time_column_width(), "Last");
    for (size_t i = 0; i < census.threads.count; i++) {
        if (census.threads.items[i].writer)
            put_thread(out, &census.threads.items[i]);
    }
    census_free(&census);
}

static void put_javacore(struct sink *out, const struct model *model,
                         const struct javacore *javacore)
{
    sink_char(out, '\n');
    put_lines(out, "File:", model->files.items[javacore->file]);
    put_lines(out, "Format:", javacore->is_cut ? "javacore, cut short" : "javacore");
    put_lines(out, "Runtime:", javacore->java_version);
    if (javacore->pid) {
        put_label(out, "Process:");
        sink_printf(out, "%ju\n", (uintmax_t)javacore->pid);
    }
    put_lines(out, "Dump event:", javacore->event.name);
    put_lines(out, "", javacore->event.detail);
    if (javacore->threads.count > 0) {
        put_label(out, "Threads:");
        sink_text(out, javacore->has_all_threads ? "" : "at least ");
        put_grouped(out, javacore->threads.count);
        sink_char(out, '\n');
    }
}

static enum status run(struct operands paths)
{
    if (apply_zone() != STATUS_DONE)
        return STATUS_USAGE;
    struct trace trace;
    struct manifest manifest = {0};
    enum status status = why ? open_traces(&trace, paths) : open_files(&trace, paths, &manifest);
    struct sink out = sink_growing();
    if (status == STATUS_DONE && !why && !manifest.has_only_named_traces)
        put_manifest(&out, &manifest);
    manifest_free(&manifest);
    if (status != STATUS_DONE) {
        sink_free(&out);
        return close_traces(&trace, status);
    }
    bool is_known = !why;
    for (size_t i = 0; i < trace.model.processes.count; i++) {
        sink_text(&out, sink_size(&out) > 0 ? "\n" : "");
        if (why)
            is_known |= put_why(&out, &trace, trace.model.processes.items[i], why);
        else
            put_process(&out, &trace, trace.model.processes.items[i]);
    }
    for (size_t i = 0; !why && i < trace.model.javacores.count; i++)
        put_javacore(&out, &trace.model, trace.model.javacores.items[i]);
    if (trace.model.processes.count == 0)
        sink_text(&out, "\nThese files have no events. 'tdftrace report' says what they show.\n");
    status = print_and_free(&out);
    if (!is_known)
        status = fail("'%s' is in no module that this trace knows; it is mistyped, or its module "
                      "was never loaded",
                      why);
    return close_traces(&trace, status);
}

const struct command info_command = {
    .name = "info",
    .operands = "TRACE",
    .summary = "Say how a process ended, what was enabled, and what each thread covers",
    .details =
        "For a folder or an archive, it first lists the files that were taken.\n" WHAT_A_TRACE_IS,
    .example = "tdftrace info --last",
    .flags = {flags, trace_flags, zone_flags},
    .run = run,
};
