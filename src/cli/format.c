#include "cli/filters.h"
#include "cli/traces.h"

#include <unistd.h>

static enum status run(struct operands paths)
{
    struct trace trace;
    struct filter filter;
    struct text_style style;
    enum status status = open_traces(&trace, paths);
    if (status == STATUS_DONE)
        status = make_filter(&trace, &filter);
    if (status == STATUS_DONE)
        status = make_style(&style, STDOUT_FILENO);
    hide_progress_if_listing_on_terminal(&trace);
    if (status == STATUS_DONE && !export_text(&trace, &filter, style, STDOUT_FILENO))
        status = write_failed(NULL);
    return close_traces(&trace, status);
}

const struct command format_command = {
    .name = "format",
    .operands = "TRACE...",
    .summary = "List the events of one or more traces in time order",
    .details =
        "Each line has the time, the thread's id and name, the tracepoint, and its message.\n"
        "> marks an Entry, < an Exit, * an exception, and ! a loss or a missing "
        "definition.\n" WHAT_A_TRACE_IS,
    .example = "tdftrace format --last --tail 5 --per-thread",
    .flags = {trace_flags, filter_flags, style_flags},
    .run = run,
};
