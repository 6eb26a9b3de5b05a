#include "cli/documents.h"
#include "cli/filters.h"
#include "cli/traces.h"
#include "reports/analyse.h"

#include <unistd.h>

static enum status report_on(struct trace *trace, const struct filter *filter,
                             const struct report *only)
{
    struct analysis analysis;
    analyse(&analysis, trace, filter, only);
    struct document document = {.title = basename(trace->inputs.items[0]->name),
                                .is_overview = !only};
    for (size_t i = 0; i < analysis.count; i++) {
        if (only || analysis.runs[i].section.has_data)
            document_add(&document, &analysis.runs[i].section);
    }
    enum status status = show_document(&document, trace);
    analysis_free(&analysis);
    return status;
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
    enum status status = open_traces(&trace, operands);
    if (status == STATUS_DONE)
        status = make_filter(&trace, &filter);
    if (status == STATUS_DONE)
        status = report_on(&trace, &filter, only);
    return close_traces(&trace, status);
}

const struct command report_command = {
    .name = "report",
    .operands = "[NAME] TRACE... [--json | --html FILE]",
    .summary = "Diagnose a trace, most important finding first",
    .details = "NAME is summary, spans, gc, memory, failures, cache, jvmti or profile.\n"
               "Without one, every report that the trace has data for is given in brief.",
    .example = "tdftrace report gc Snap.trc --defs jdk/lib",
    .flags = {view_flags, trace_flags, filter_flags},
    .run = run,
};
