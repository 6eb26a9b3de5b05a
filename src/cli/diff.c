#include "reports/diff/diff.h"
#include "cli/documents.h"
#include "cli/traces.h"

static enum status compare(struct trace traces[2])
{
    struct analysis analyses[2];
    analyse(&analyses[0], &traces[0], NULL, NULL);
    analyse(&analyses[1], &traces[1], NULL, NULL);
    struct section section;
    compare_runs(&analyses[0], &analyses[1], &section);
    struct document document = {.title = "From the good run to the bad one"};
    document_add(&document, &section);
    enum status status = show_document(&document, &traces[1]);
    section_free(&section);
    analysis_free(&analyses[0]);
    analysis_free(&analyses[1]);
    return status;
}

static enum status run(struct operands operands)
{
    if (operands.count != 2)
        return wrong_usage("name two traces: the good run's and the bad run's");
    struct trace traces[2] = {0};
    enum status status = open_evidence(&traces[0], (struct operands){operands.words, 1});
    if (status == STATUS_DONE)
        status = check_page_name(&traces[0]);
    if (status == STATUS_DONE)
        status = open_evidence(&traces[1], (struct operands){operands.words + 1, 1});
    if (status == STATUS_DONE)
        status = compare(traces);
    return close_traces(&traces[1], close_traces(&traces[0], status));
}

const struct command diff_command = {
    .name = "diff",
    .operands = "GOOD BAD",
    .summary = "Rank what changed between a good run and a bad one",
    .example = "tdftrace diff good.tdft bad.tdft",
    .flags = {view_flags, definition_flags},
    .run = run,
};
