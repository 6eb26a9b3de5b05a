#include "cli/run_verdict.h"

#include "base/io.h"
#include "cli/filters.h"
#include "cli/traces.h"
#include "defs/known/known.h"
#include "model/crash_record.h"
#include "reports/analyse.h"
#include "views/verdict_text.h"

#include <unistd.h>

enum {
    SHOWN_PER_THREAD = 5,
    SHOWN_AT_MOST = 40,
    MOST_SURVIVORS_EXAMINED = 32
};

/* After an exec, a file holds several processes, and the last is the one that died. */
static const struct process *last_process(const struct model *model)
{
    const struct process *last = NULL;
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        /* A program with a static runtime has a recording beside that of the probes. */
        struct crash_ledger record;
        if (read_crash_record(process, &record) && crash_ended_process(&record))
            return process;
        if (!last || process->summary.start_ns > last->summary.start_ns)
            last = process;
    }
    return last;
}

static const struct verdict *verdict_on(const struct section *section,
                                        const struct process *process)
{
    for (size_t i = 0; i < section->verdicts.count; i++) {
        const struct life *life = section->verdicts.items[i].incident->life;
        for (size_t j = 0; j < life->processes.count; j++) {
            if (life->processes.items[j] == process)
                return &section->verdicts.items[i];
        }
    }
    return NULL;
}

static size_t count_strands(const struct model *model, const struct process *process)
{
    size_t count = 0;
    for (size_t i = 0; i < model->strands.count; i++)
        count += model->strands.items[i]->process == process;
    return count;
}

static bool show_verdict_of(struct trace *trace, bool is_only_for_fault)
{
    struct analysis analysis;
    analyse(&analysis, trace, &(struct filter){0}, &verdict_report);
    const struct process *process = last_process(&trace->model);
    const struct verdict *verdict = verdict_on(&analysis.runs[0].section, process);
    struct sink text = sink_growing();
    if (verdict && (!is_only_for_fault || cause_is_fault(verdict->cause)))
        put_short_verdict(&text, verdict);
    if (is_only_for_fault && sink_size(&text) > 0)
        say("process %u has a fault; its trace is in %s", process->summary.pid,
            trace->inputs.items[trace->inputs.count - 1]->name);
    write_all(STDERR_FILENO, text.begin, sink_size(&text));
    bool has_thread = verdict && verdict->involved.count > 0;
    sink_free(&text);
    analysis_free(&analysis);
    return has_thread;
}

static bool examine(const struct found_file *file, bool is_only_for_fault)
{
    struct trace trace;
    bool has_thread = false;
    if (open_definitions(&trace) == STATUS_DONE) {
        add_rings_of_deferred_streams(&trace, (struct operands){&(char *){file->path}, 1});
        if (trace_add_found(&trace, file)) {
            /* For a JVM whose definitions were not found, or did not fit in its ring. */
            add_known_modules(&trace.model.known);
            trace_finish(&trace);
            has_thread = show_verdict_of(&trace, is_only_for_fault);
        }
    }
    /* Without the warnings, which were given when the file was completed. */
    trace_close(&trace);
    return has_thread;
}

bool show_verdict(const struct found_file *file)
{
    return examine(file, false);
}

void show_verdict_if_fault(const struct found_file *file)
{
    examine(file, true);
}

void show_faults_of_children(const found_files *streams, const char *own_path)
{
    size_t examined = 0;
    for (size_t i = streams->count; i-- > 0 && examined < MOST_SURVIVORS_EXAMINED;) {
        const struct found_file *stream = &streams->items[i];
        if (stream->header.ending != ENDING_UNKNOWN || strcmp(stream->path, own_path) == 0)
            continue;
        show_verdict_if_fault(stream);
        examined++;
    }
}

/* The last events of probes are seldom news, and would push the verdict off the screen. */
static bool is_programs_own(const struct tracepoint *tracepoint, const void *unused)
{
    (void)unused;
    return !slice_starts_with(slice_of(tracepoint->component->name), "probe_");
}

static bool has_own_module(const struct process *process)
{
    for (size_t i = 0; process && i < process->components.count; i++) {
        if (!slice_starts_with(slice_of(process->components.items[i]->name), "probe_"))
            return true;
    }
    return false;
}

void show_last_events(const struct found_file *file)
{
    struct trace trace;
    struct text_style style;
    if (open_definitions(&trace) == STATUS_DONE && trace_add_found(&trace, file) &&
        make_style(&style, STDERR_FILENO) == STATUS_DONE) {
        trace_finish(&trace);
        const struct process *process = last_process(&trace.model);
        size_t strands = count_strands(&trace.model, process);
        bool has_few_threads = strands * SHOWN_PER_THREAD <= SHOWN_AT_MOST && strands > 1;
        struct filter filter = {.process = process,
                                .wants = is_programs_own,
                                .has_tail = true,
                                .tail_is_per_thread = has_few_threads,
                                .tail = has_few_threads ? SHOWN_PER_THREAD : SHOWN_AT_MOST / 2};
        if (has_own_module(process)) {
            say(has_few_threads ? "the last events of each thread:" : "the last events:");
            export_text(&trace, &filter, style, STDERR_FILENO);
        }
    }
    close_traces(&trace, STATUS_DONE);
}
