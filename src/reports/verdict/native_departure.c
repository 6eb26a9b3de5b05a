#include "reports/verdict/native_departure.h"

#include "analysis/tracepoint_ids.h"

static bool read_argument(const struct event *event, uint64_t *number)
{
    struct arguments arguments;
    if (!event->tracepoint || !event_decode(event, &arguments) || arguments.count == 0)
        return false;
    *number = arguments.values[0].bits;
    return true;
}

static struct departure with_status(const struct inquiry *inquiry, uint64_t status)
{
    return (struct departure){.way = phrase(inquiry, "exited with status %u", (uint8_t)status),
                              .has_failed = (uint8_t)status != 0};
}

static struct departure read_way(const struct inquiry *inquiry, bool is_from_handler)
{
    const struct process *process = inquiry->incident->process;
    uint64_t status;
    if (slice_to_decimal(slice_of(process_property(process, "exit_status")), &status))
        return with_status(inquiry, status);
    if (process->summary.ending == ENDING_CLEAN)
        return (struct departure){
            .way = is_from_handler ? "exited" : "ended normally, by exit or a return from main"};
    const struct event *last = &inquiry->native_story->departure.event;
    if (!last->tracepoint || process->is_live || process->summary.ending != ENDING_UNKNOWN)
        return (struct departure){0};
    if (last->tracepoint->id == PROGRAM_CALLS_EXEC)
        return (struct departure){.way = "replaced itself with another program, by exec"};
    bool has_exited = last->tracepoint->id == PROGRAM_CALLS_EXIT && read_argument(last, &status);
    return has_exited ? with_status(inquiry, status) : (struct departure){0};
}

struct departure read_departure(const struct inquiry *inquiry)
{
    uint64_t number;
    bool is_from_handler = read_argument(&inquiry->native_story->handler_exit.event, &number);
    struct departure departure = read_way(inquiry, is_from_handler);
    if (!departure.way || !is_from_handler)
        return departure;
    departure.is_from_handler = true;
    departure.signal = number ? signal_name(inquiry, SYSTEM_LINUX, number) : NULL;
    departure.way = phrase(inquiry, "%s from its handler of %s", departure.way,
                           departure.signal ? departure.signal : "a signal");
    return departure;
}

bool has_departed(const struct inquiry *inquiry)
{
    return read_departure(inquiry).way != NULL;
}

bool try_departure(const struct inquiry *inquiry, const struct segment_header *summary)
{
    struct departure departure = read_departure(inquiry);
    const char *way = departure.way;
    if (!way)
        return false;
    inquiry->verdict->cause = CAUSE_NONE;
    inquiry->verdict->certainty = CERTAINTY_SHOWN;
    inquiry->verdict->signal = departure.signal;
    set_headline(inquiry, "%.*s", (int)strcspn(way, ","), way);
    tell(inquiry, "%s (pid %u) %s.", process_title(inquiry->incident->process), summary->pid, way);
    return true;
}
