#include "reports/gc/gc_pauses.h"

#define SPACES "nnnn"

const struct watch gc_watches[] = {
    {"j9mm", 133, GC_CAUSE_START, SPACES},
    {"j9mm", 134, GC_CAUSE_END, SPACES},
    {"j9mm", 131, GC_CAUSE_START, SPACES},
    {"j9mm", 50, GC_CAUSE_START, "nn" SPACES},
    {"j9mm", 51, GC_CAUSE_END, SPACES},
    {"j9mm", 132, GC_CAUSE_START, SPACES},
    {"j9mm", 74, GC_CAUSE_START, "nn" SPACES},
    {"j9mm", 75, GC_CAUSE_END, SPACES},
    {"j9mm", 64, GC_KIND_START, ""},
    {"j9mm", 560, GC_KIND_END, "........." SPACES},
    {"j9mm", 65, GC_KIND_END, ""},
    {"j9mm", 474, GC_KIND_START, ""},
    {"j9mm", 52, GC_KIND_START, ""},
    {"j9mm", 383, GC_KIND_START, ""},
    {"j9mm", 475, GC_KIND_END, "..nn"},
    {"j9mm", 53, GC_KIND_END, "......" SPACES},
    {"j9mm", 91, GC_KIND_END, "......." SPACES},
    {"j9mm", 384, GC_KIND_END, ".." SPACES},
    {"j9mm", 345, GC_KIND_START, ""},
    {"j9mm", 346, GC_KIND_END, "..nn"},
    {"j9mm", 347, GC_KIND_START, ""},
    {"j9mm", 348, GC_KIND_END, "..nn"},
    {"j9mm", 54, GC_PHASE_START, ""},
    {"j9mm", 55, GC_PHASE_END, ""},
    {"j9mm", 56, GC_PHASE_START, ""},
    {"j9mm", 57, GC_PHASE_END, ""},
    {"j9mm", 740, GC_PHASE_END, ""},
    {"j9mm", 136, GC_PHASE_START, ""},
    {"j9mm", 58, GC_PHASE_START, ""},
    {"j9mm", 137, GC_PHASE_END, ""},
    {"j9mm", 59, GC_PHASE_END, ""},
    {"j9mm", 60, GC_PHASE_START, ""},
    {"j9mm", 94, GC_PHASE_END, ""},
    {"j9mm", 61, GC_PHASE_END, ""},
    {"j9mm", 135, GC_EXCLUSIVE_ACCESS, "nn"},
    {"j9mm", 24, GC_EXPANDED, "n"},
    {"j9mm", 45, GC_CONTRACTED, "n"},
    {"j9mm", 100, GC_FAILED_ALLOCATION, "n.s"},
    {"j9mm", 101, GC_FAILED_ALLOCATION, "n.s"},
    {"j9mm", 80, GC_FAILED_ALLOCATION, "n.s"},
    {"j9mm", 81, GC_FAILED_ALLOCATION, "n.s"},
    {"j9mm", 82, GC_TROUBLE, ""},
    {"j9mm", 63, GC_TROUBLE, "s"},
    {"j9mm", 506, GC_TROUBLE, ""},
    {"j9mm", 153, GC_TROUBLE, ""},
    {"j9mm", 154, GC_TROUBLE, ""},
    {"j9mm", 155, GC_TROUBLE, ""},
    {"j9mm", 156, GC_TROUBLE, ""},
    {"j9mm", 157, GC_TROUBLE, ""},
    {"j9mm", 392, GC_TROUBLE, ""},
    {"j9mm", 699, GC_TROUBLE, ""},
    {"j9mm", 700, GC_TROUBLE, ""},
    {"j9mm", 701, GC_TROUBLE, ""},
    {"j9mm", 708, GC_TROUBLE, ""},
    {0},
};

enum {
    KIND_COUNT = 4
};

/* The kinds come first. Older JVMs use the later ids of each list. */
static const struct {
    const char *name;
    uint16_t ids[7];
} pairs[] = {
    {"scavenge", {64, 560, 65}},
    {"global", {474, 475, 52, 383, 53, 91, 384}},
    {"partial", {345, 346}},
    {"mark step", {347, 348}},
    {"allocation failure", {133, 134}},
    {"explicit request", {131, 51, 50}},
    {"concurrent mark", {132, 75, 74}},
    {"mark", {54, 55}},
    {"sweep", {56, 57, 740}},
    {"compact", {136, 137, 58, 59}},
    {"class unloading", {60, 94, 61}},
};

static int pair_of(const struct event *event)
{
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) {
        for (size_t i = 0; i < COUNT_OF(pairs[pair].ids); i++) {
            if (pairs[pair].ids[i] == event->tracepoint->id)
                return (int)pair;
        }
    }
    return 0;
}

const char *gc_phase_name(const struct event *event)
{
    return pairs[pair_of(event)].name;
}

void put_kinds(struct sink *out, unsigned kinds)
{
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds & 1U << kind)
            sink_printf(out, "%s%s", kinds & ((1U << kind) - 1) ? " + " : "", pairs[kind].name);
    }
}

/*
 * Each watch's pattern ends with free and total bytes: of new and old space, or of the whole
 * heap.
 */
static struct heap heap_of(const struct event *event, const struct value *values)
{
    struct slice expects = slice_of(find_watch(gc_watches, event->tracepoint)->expects);
    if (expects.size == 0)
        return (struct heap){NAN, NAN};
    struct heap heap = {0, 0};
    for (size_t i = expects.size - (slice_ends_with(expects, SPACES) ? 4 : 2); i < expects.size;
         i += 2) {
        heap.total += (double)values[i + 1].bits;
        heap.used += (double)values[i + 1].bits - (double)values[i].bits;
    }
    return heap;
}

bool collector_feed(struct collector *collector, const struct event *event, int role,
                    const struct value *values)
{
    int pair = pair_of(event);
    bool is_start = role == GC_CAUSE_START || role == GC_KIND_START;
    bool is_open = collector->is_pausing;
    /*
     * A second start of the open pair, or a cause within a bare kind, means that an end was
     * lost.
     */
    if (is_start &&
        (!is_open || pair == collector->open_pair || collector->open_pair < KIND_COUNT)) {
        collector->pause = (struct pause){.cause = role == GC_CAUSE_START ? pairs[pair].name : NULL,
                                          .opener = event->tracepoint,
                                          .time_ns = event->time_ns,
                                          .start_ns = event->steady_ns,
                                          .wait_ns = NAN,
                                          .before = heap_of(event, values),
                                          .after = {NAN, NAN}};
        collector->is_pausing = true;
        collector->open_pair = pair;
    } else if (!is_start && is_open && pair == collector->open_pair) {
        collector->pause.end_ns = event->steady_ns;
        collector->pause.after = heap_of(event, values);
        collector->is_pausing = false;
    }
    if (role == GC_KIND_START)
        collector->pause.kinds |= 1U << pair;
    return is_open && !collector->is_pausing;
}
