#include "reports/verdict/native_departure.h"

/* Ids in probe_map. */
enum {
    CALLING_EXEC = 1,
    EXEC_RETURNED = 2,
    CALLING_EXIT = 4
};

bool tells_of_departure(const struct tracepoint *tracepoint)
{
    uint32_t id = tracepoint->id;
    return (id == CALLING_EXEC || id == EXEC_RETURNED || id == CALLING_EXIT) &&
           strcmp(tracepoint->component->name, "probe_map") == 0;
}

static const char *with_status(const struct inquiry *inquiry, uint64_t status)
{
    return phrase(inquiry, "exited with status %u", (uint8_t)status);
}

/* Null if nothing says that it left. */
static const char *way_of_leaving(const struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    uint64_t status;
    if (slice_to_decimal(slice_of(process_property(process, "exit_status")), &status))
        return with_status(inquiry, status);
    if (process->summary.ending == ENDING_CLEAN)
        return "ended normally, by exit or a return from main";
    const struct event *last = &inquiry->story->departure.event;
    if (!last->tracepoint || process->is_live || process->summary.ending != ENDING_UNKNOWN)
        return NULL;
    if (last->tracepoint->id == CALLING_EXEC)
        return "replaced itself with another program, by exec";
    struct arguments arguments;
    bool has_exited =
        last->tracepoint->id == CALLING_EXIT && event_decode(last, &arguments) && arguments.count;
    return has_exited ? with_status(inquiry, arguments.values[0].bits) : NULL;
}

bool has_departed(const struct inquiry *inquiry)
{
    return way_of_leaving(inquiry) != NULL;
}

bool try_departure(const struct inquiry *inquiry, const struct segment_header *summary)
{
    const char *way = way_of_leaving(inquiry);
    if (!way)
        return false;
    inquiry->verdict->cause = CAUSE_NONE;
    inquiry->verdict->certainty = CERTAINTY_SHOWN;
    set_headline(inquiry, "%.*s", (int)strcspn(way, ","), way);
    tell(inquiry, "%s (pid %u) %s.", process_title(inquiry->incident->process), summary->pid, way);
    return true;
}
