#include "cli/option_errors.h"
#include "cli/process_id.h"
#include "options/describe.h"

static enum status apply(struct remote *remote, struct change *change, const char *options)
{
    enum remote_outcome outcome = remote_configure(remote, change, slice_of(options));
    if (outcome != REMOTE_CHANGED)
        return outcome == REMOTE_BAD_OPTION ? reject_options(slice_of(options), &change->complaint)
                                            : STATUS_FAILED;
    struct sink out = sink_growing();
    put_requested_listings(&out, change);
    return print_and_free(&out);
}

static enum status run(struct operands operands)
{
    static struct configuration draft;
    static struct change change;
    if (operands.count != 2)
        return wrong_usage("give a process id and one string of options");
    change.configuration = &draft;
    /* A mistyped option is wrong usage whatever the state of the process. */
    if (!change_apply(&change, slice_of(operands.words[1])))
        return reject_options(slice_of(operands.words[1]), &change.complaint);
    change.notice = show_option_notice;
    struct remote remote;
    enum status status = open_process(&remote, operands.words[0], true);
    if (status == STATUS_DONE)
        status = apply(&remote, &change, operands.words[1]);
    remote_close(&remote);
    return status;
}

const struct command ctl_command = {
    .name = "ctl",
    .operands = "PID OPTIONS",
    .summary = "Change what a running process records, at once",
    .details = "The option 'what' lists the options in force, and 'help' the language.",
    .example = "tdftrace ctl 812 'maximal=app{level5}'",
    .run = run,
};
