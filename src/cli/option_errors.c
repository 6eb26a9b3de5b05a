#include "cli/option_errors.h"

#include "base/escape.h"
#include "options/describe.h"

#include <stdio.h>

enum status reject_options(struct slice options, const struct complaint *complaint)
{
    struct sink out = sink_growing();
    sink_text(&out, "tdftrace: bad option: ");
    put_complaint(&out, options, complaint);
    ptrdiff_t offset = complaint_offset(options, complaint);
    if (offset >= 0) {
        sink_text(&out, "\n    ");
        size_t start = sink_size(&out);
        escape_for_terminal(&out, slice_first(options, (size_t)offset));
        size_t column = terminal_width(slice_skip(sink_slice(&out), start), SIZE_MAX);
        escape_for_terminal(&out, slice_skip(options, (size_t)offset));
        sink_text(&out, "\n    ");
        sink_repeat(&out, ' ', column);
        sink_char(&out, '^');
    }
    fprintf(stderr, "%s\n", sink_string(&out));
    sink_free(&out);
    return STATUS_USAGE;
}

void show_option_notice(const char *message)
{
    say("%s", message);
}

enum status plan_start(struct start_plan *plan, const char *options, bool is_talkative)
{
    configuration_init(&plan->configuration);
    plan->startup = (struct startup){.text_limit = DEFAULT_TEXT_LIMIT};
    plan->change.configuration = &plan->configuration;
    plan->change.startup = &plan->startup;
    plan->change.notice = is_talkative ? show_option_notice : NULL;
    if (change_apply(&plan->change, slice_of(options)))
        return STATUS_DONE;
    return reject_options(slice_of(options), &plan->change.complaint);
}
