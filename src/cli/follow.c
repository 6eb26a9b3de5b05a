#include "base/calendar.h"
#include "cli/filters.h"
#include "cli/process_id.h"
#include "cli/traces.h"
#include "decoders/tdft/bookmarks.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    LOOK_INTERVAL_MS = 50
};

struct following {
    struct remote remote;
    struct bookmarks bookmarks;
    struct filter filter;
    struct text_style style;
    bool is_over;
};

/* The first look only shows the --tail, if one was asked for. */
static enum status prepare(struct following *following, struct trace *trace)
{
    enum status status = make_filter(trace, &following->filter);
    following->filter.has_tail = true;
    return status == STATUS_DONE ? make_style(&following->style, STDOUT_FILENO) : status;
}

static enum status look(struct following *following)
{
    bool is_first = !following->bookmarks.is_set;
    following->is_over = !remote_is_running(&following->remote);
    struct trace trace;
    enum status status = open_definitions(&trace);
    if (status == STATUS_DONE &&
        !trace_add_descriptor(&trace, following->remote.path, following->remote.fd))
        status = STATUS_FAILED;
    if (status == STATUS_DONE) {
        trace_finish(&trace);
        resume_at_bookmarks(&trace.model, &following->bookmarks, following->is_over);
        status = is_first ? prepare(following, &trace) : STATUS_DONE;
    }
    if (status == STATUS_DONE &&
        !export_text(&trace, &following->filter, following->style, STDOUT_FILENO)) {
        following->is_over = true;
        status = write_failed(NULL);
    }
    following->filter.has_tail = false;
    trace_close(&trace);
    return status;
}

static enum status run(struct operands operands)
{
    if (operands.count != 1)
        return wrong_usage("give one process id");
    struct following following = {0};
    enum status status = open_process(&following.remote, operands.words[0], false);
    if (status == STATUS_DONE)
        name_code_as_seen_by((pid_t)following.remote.pid);
    while (status == STATUS_DONE && !following.is_over) {
        status = look(&following);
        /* This also notices a reader that has left while nothing is being traced. */
        if (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1,
                 following.is_over ? 0 : LOOK_INTERVAL_MS) > 0)
            break;
    }
    bookmarks_free(&following.bookmarks);
    remote_close(&following.remote);
    return status;
}

const struct command follow_command = {
    .name = "follow",
    .operands = "PID",
    .summary = "Print a running process's events as they come",
    .details =
        "Events that were overwritten before they could be read show as a line marked 'lost'.\n"
        "It ends when the process does. --tail shows recent history first.",
    .example = "tdftrace follow 812 --select 'app{exception}'",
    .flags = {definition_flags, filter_flags, style_flags},
    .run = run,
};
