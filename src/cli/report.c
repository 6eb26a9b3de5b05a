#include "cli/documents.h"
#include "cli/filters.h"
#include "cli/traces.h"
#include "reports/analyse.h"

#include <unistd.h>

static enum status report_on(struct trace *trace, const char *title, const struct filter *filter,
                             const struct report *only)
{
    struct analysis analysis;
    analyse(&analysis, trace, filter, only);
    struct document document = {
        .title = title, .is_overview = !only, .trace = trace, .scene = &analysis.scene};
    /* Figures that mix JVMs tell a person little. Programs have always been given them. */
    bool has_only_verdicts = !only && !shows_json() && count_jvms(&analysis.scene.incidents) > 1;
    for (struct report_run *run = analysis.runs; run < analysis.runs + analysis.count; run++) {
        bool is_verdict = run->report == &verdict_report;
        if (is_verdict && has_only_verdicts)
            add_note(&run->section, "%s", HOW_TO_CHOOSE_A_JVM);
        if (only ? run->report == only
                 : run->section.has_data && (is_verdict || !has_only_verdicts))
            document_add(&document, &run->section);
    }
    enum status status = show_document(&document, trace);
    analysis_free(&analysis);
    return status;
}

/* The first operand without its folders, or else the file that --last found. */
static char *title_for(const struct trace *trace, struct operands operands)
{
    struct slice path =
        slice_of(operands.count > 0 ? operands.words[0] : trace->inputs.items[0]->name);
    while (path.size > 1 && slice_ends_with(path, "/"))
        path.size--;
    const char *slash = memrchr(path.data, '/', path.size);
    return duplicate(slash ? slice_between(slash + 1, slice_end(path)) : path);
}

static const struct report *find_report(const char *name)
{
    const struct report *const *report = all_reports;
    while (*report && strcmp((*report)->name, name) != 0)
        report++;
    return *report;
}

static enum status unknown_report(const char *name)
{
    word_list names = {0};
    for (const struct report *const *report = all_reports; *report; report++)
        *VECTOR_PUSH(names) = (*report)->name;
    *VECTOR_PUSH(names) = NULL;
    enum status status = unknown_word("report", name, names.items);
    free(names.items);
    return status;
}

static enum status run(struct operands operands)
{
    const struct report *only = operands.count > 0 ? find_report(operands.words[0]) : NULL;
    if (only)
        operands = (struct operands){operands.words + 1, operands.count - 1};
    else if (operands.count > 1 && slice_is_identifier(slice_of(operands.words[0])) &&
             access(operands.words[0], F_OK) != 0)
        return unknown_report(operands.words[0]);

    struct trace trace;
    struct filter filter;
    found_files children = {0};
    word_list paths = {0};
    enum status status = open_evidence(&trace, with_children(operands, &children, &paths));
    if (status == STATUS_DONE)
        status = make_filter(&trace, &filter);
    if (status == STATUS_DONE) {
        char *title = title_for(&trace, operands);
        status = report_on(&trace, title, &filter, only);
        free(title);
    }
    status = close_traces(&trace, status);
    found_files_free(&children);
    free(paths.items);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "[NAME] TRACE... [--json | --html FILE]",
    .summary = "Say what happened and why, with the evidence",
    .details =
        "TRACE is also a folder, a zip or tar, a javacore, a verbose GC log or a .hcd.\n"
        "NAME is verdict, summary, spans, gc, memory, failures, cache, jvmti, profile, jit or\n"
        "waits. Without one, the verdict comes first, and then each report that there is\n"
        "data for, in brief.",
    .example = "tdftrace report customer.zip",
    .flags = {view_flags, trace_flags, filter_flags},
    .run = run,
};
