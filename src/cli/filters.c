#include "cli/filters.h"

#include "base/zone.h"
#include "cli/moments.h"
#include "cli/option_errors.h"
#include "options/unmatched.h"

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

#define ZONE_FLAG                                                                                  \
    {                                                                                              \
        "timezone", 'z', "ZONE", "UTC (the default), local, +05:30 or Europe/Paris",               \
            .value = &given.zone                                                                   \
    }

const struct flag zone_flags[] = {ZONE_FLAG, {0}};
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
    ZONE_FLAG,
    {0},
};

const struct flag style_flags[] = {
    {"indent", 'i', NULL, "indent by call depth", .is_set = &given.style.indent},
    {"names", 0, NULL, "show each tracepoint's name", .is_set = &given.style.show_names},
    {"stacks", 0, NULL, "show the stack under each event that has one",
     .is_set = &given.style.show_stacks},
    {"color", 0, "WHEN", "auto (the default; honours NO_COLOR), always or never",
     .value = &given.colour},
    {0},
};

/* Zeroed if there are no events. Only its times may be used. */
static struct event edge_event(struct trace *trace, bool is_last)
{
    struct cursor *cursor = cursor_open(trace, &(struct filter){.has_tail = is_last, .tail = 1});
    const struct event *event = cursor_next(cursor);
    struct event edge = event ? *event : (struct event){0};
    cursor_close(cursor);
    return edge;
}

/* A distance from the start or the end is a duration, so the steady clock measures it. */
static enum status limit_time(struct trace *trace, const char *text, bool is_end,
                              struct filter *filter)
{
    struct moment moment;
    if (!parse_moment(text, &moment))
        return wrong_usage(
            "cannot read the time '%s'; write it as 2026-03-01T09:15:02.5, 09:15:02, +2s or -500ms",
            text);
    bool is_distance = moment.base == MOMENT_AFTER_START || moment.base == MOMENT_BEFORE_END;
    struct event first = moment.base == MOMENT_DATE ? (struct event){0} : edge_event(trace, false);
    struct event last = moment.base == MOMENT_DATE ? (struct event){0} : edge_event(trace, true);
    int64_t time_ns = is_distance ? moment_time(&moment, first.steady_ns, last.steady_ns)
                                  : moment_time(&moment, first.time_ns, last.time_ns);
    struct time_limits *limits = is_distance ? &filter->steady : &filter->wall;
    if (is_end) {
        limits->has_to = true;
        limits->to_ns = time_ns;
    } else {
        limits->has_from = true;
        limits->from_ns = time_ns;
    }
    return STATUS_DONE;
}

static bool warn_if_unmet(const struct demand *demand, void *context)
{
    const struct trace *trace = context;
    struct complaint complaint = {0};
    bool is_met = slice_is(demand->selector.text, "all") && demand->selector.kind == SELECT_WHOLE;
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        const struct process *process = trace->model.processes.items[i];
        is_met |= !process->lists_modules;
        for (size_t j = 0; j < process->components.count; j++) {
            struct module_view view = component_view(process->components.items[j]);
            is_met |= demand_is_met_by(demand, &view);
            selector_fits(&demand->selector, &view, &complaint);
        }
    }
    /* A selector that matches can still have a group among its several that does not. */
    if (complaint.message[0] && (!is_met || demand->selector.kind == SELECT_GROUPS))
        say("warning: %s", complaint.message);
    else if (!is_met)
        say("warning: %s'%.*s' matches no tracepoint of this trace", demand_subject(demand),
            SLICE_ARGS(demand->text));
    return is_met;
}

static void warn_if_unmatched(const struct selector *selector, void *trace)
{
    check_selector_demands(selector, warn_if_unmet, trace);
}

enum status apply_zone(void)
{
    const char *zone = given.zone ? given.zone : "UTC";
    if (!choose_zone(zone))
        return wrong_usage("unknown time zone '%s'; use UTC, local, an offset such as +05:30, or a "
                           "name such as Europe/Paris if tzdata is installed",
                           zone);
    show_local_times(!slice_is(slice_of(zone), "UTC"));
    return STATUS_DONE;
}

enum status make_filter(struct trace *trace, struct filter *filter)
{
    *filter = (struct filter){
        .threads = join_words(&given.threads, ","),
        .selection = join_words(&given.selections, ","),
        .has_tail = given.tail,
        .tail_is_per_thread = given.per_thread,
    };
    if (given.tail && !slice_to_decimal(slice_of(given.tail), &filter->tail))
        return wrong_usage("--tail needs a number of events, not '%s'", given.tail);
    if (given.per_thread && !given.tail)
        return wrong_usage("--per-thread needs --tail");
    if (apply_zone() != STATUS_DONE)
        return STATUS_USAGE;
    struct complaint complaint = {0};
    struct slice selection = slice_of(filter->selection);
    if (filter->selection && !(check_braces(selection, &complaint) &&
                               selection_walk(selection, warn_if_unmatched, trace, &complaint)))
        return reject_options(selection, &complaint);
    enum status status = given.from ? limit_time(trace, given.from, false, filter) : STATUS_DONE;
    if (status == STATUS_DONE && given.to)
        status = limit_time(trace, given.to, true, filter);
    return status;
}

enum status make_style(struct text_style *style, int fd)
{
    static const char *const choices[] = {"auto", "always", "never", NULL};
    const char *when = given.colour ? given.colour : "auto";
    *style = given.style;
    style->colour = strcmp(when, "always") == 0;
    if (strcmp(when, "auto") == 0)
        style->colour = isatty(fd) && slice_of(getenv("NO_COLOR")).size == 0 &&
                        !slice_is(slice_of(getenv("TERM")), "dumb");
    else if (!style->colour && strcmp(when, "never") != 0)
        return unknown_word("choice for --color", when, choices);
    return STATUS_DONE;
}
