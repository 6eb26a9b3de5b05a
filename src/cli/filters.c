#include "cli/filters.h"

#include "analysis/census.h"
#include "cli/moments.h"
#include "cli/option_errors.h"
#include "options/rules.h"

#include <unistd.h>

static struct {
    const char *from;
    const char *to;
    const char *zone;
    const char *tail;
    const char *colour;
    word_list threads;
    word_list selections;
    bool per_thread;
    struct text_style style;
} given;

const struct flag filter_flags[] = {
    {"select", 's', "SEL", "only these tracepoints, as in app{level3},!app.7 or Trc_App_open",
     .values = &given.selections},
    {"thread", 't', "LIST", "only these threads: ids, names, or patterns such as 'worker-*'",
     .values = &given.threads},
    {"since", 0, "TIME",
     "from 2026-03-01T09:15:02, 09:15:02, +2s after the start, or -2s before the end",
     .value = &given.from},
    {"until", 0, "TIME", "up to and including this time", .value = &given.to},
    {"tail", 'n', "N", "only the last N events", .value = &given.tail},
    {"per-thread", 0, NULL, "with --tail: the last N of each thread", .is_set = &given.per_thread},
    {"timezone", 'z', "ZONE", "UTC (the default), local, +05:30 or Europe/Paris",
     .value = &given.zone},
    {0},
};

const struct flag style_flags[] = {
    {"indent", 'i', NULL, "indent by call depth", .is_set = &given.style.indent},
    {"names", 0, NULL, "show each tracepoint's name", .is_set = &given.style.show_names},
    {"color", 0, "WHEN", "auto (the default; honours NO_COLOR), always or never",
     .value = &given.colour},
    {0},
};

static enum status resolve_time(struct trace *trace, const char *text, int64_t *time_ns)
{
    struct moment moment;
    if (!parse_moment(text, &moment))
        return wrong_usage(
            "cannot read the time '%s'; write it as 2026-03-01T09:15:02.5, 09:15:02, +2s or -500ms",
            text);
    struct census census = {0};
    if (moment.base != MOMENT_DATE)
        census_take(&census, trace, NULL);
    *time_ns = moment_time(&moment, census.total.first_ns, census.total.last_ns);
    census_free(&census);
    return STATUS_DONE;
}

static void warn_if_unmatched(const struct selector *selector, void *context)
{
    const struct trace *trace = context;
    bool is_known = slice_is(selector->name, "all");
    struct complaint complaint = {0};
    for (size_t i = 0; i < trace->processes.count; i++) {
        const struct process *process = trace->processes.items[i];
        /* A .trc file's components show up only as its events are read. */
        is_known |= process->trc != NULL;
        for (size_t j = 0; j < process->components.count; j++) {
            struct module_view view = component_view(process->components.items[j]);
            is_known |= selector_matches_any(selector, &view);
            selector_fits(selector, &view, &complaint);
        }
    }
    if (!is_known && complaint.message[0])
        say("warning: %s", complaint.message);
    else if (!is_known)
        say("warning: '%.*s' matches no tracepoint of this trace", SLICE_ARGS(selector->text));
}

enum status make_filter(struct trace *trace, struct filter *filter)
{
    *filter = (struct filter){
        .has_from = given.from,
        .has_to = given.to,
        .threads = join_words(&given.threads, ","),
        .selection = join_words(&given.selections, ","),
        .has_tail = given.tail,
        .tail_is_per_thread = given.per_thread,
    };
    if (given.tail && !slice_to_decimal(slice_of(given.tail), &filter->tail))
        return wrong_usage("--tail needs a number of events, not '%s'", given.tail);
    if (given.per_thread && !given.tail)
        return wrong_usage("--per-thread needs --tail");
    if (!choose_zone(given.zone ? given.zone : "UTC"))
        return wrong_usage("unknown time zone '%s'; use UTC, local, an offset such as +05:30, or a "
                           "name such as Europe/Paris",
                           given.zone);
    struct complaint complaint = {0};
    struct slice selection = slice_of(filter->selection);
    if (filter->selection && !(check_braces(selection, &complaint) &&
                               selection_walk(selection, warn_if_unmatched, trace, &complaint)))
        return reject_options(selection, &complaint);
    enum status status =
        given.from ? resolve_time(trace, given.from, &filter->from_ns) : STATUS_DONE;
    if (status == STATUS_DONE && given.to)
        status = resolve_time(trace, given.to, &filter->to_ns);
    return status;
}

enum status make_style(struct text_style *style, int fd)
{
    static const char *const choices[] = {"auto", "always", "never", NULL};
    const char *when = given.colour ? given.colour : "auto";
    *style = given.style;
    style->local_time = given.zone && !slice_is(slice_of(given.zone), "UTC");
    style->colour = strcmp(when, "always") == 0;
    if (strcmp(when, "auto") == 0)
        style->colour = isatty(fd) && slice_of(getenv("NO_COLOR")).size == 0 &&
                        !slice_is(slice_of(getenv("TERM")), "dumb");
    else if (!style->colour && strcmp(when, "never") != 0)
        return unknown_word("choice for --color", when, choices);
    return STATUS_DONE;
}
