#include "reports/gc/gc_events.h"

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
    {"j9mm", 69, GC_KICKOFF, ""},
    {"j9mm", 467, GC_CYCLE, "n"},
    {"j9mm", 468, GC_CYCLE, "n"},
    {"j9mm", 285, GC_WHOLE_CYCLE, ".s"},
    {"j9mm", 135, GC_EXCLUSIVE_ACCESS, "nn"},
    {"j9mm", 24, GC_EXPANSION, "n"},
    {"j9mm", 45, GC_CONTRACTION, "n"},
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

/* Older JVMs use the later ids of each list. */
static const struct gc_pair pairs[] = {
    {{64, 560, 65}, .kind = GC_SCAVENGE},
    {{474, 475, 52, 383, 53, 91, 384}, .kind = GC_GLOBAL},
    {{345, 346}, .kind = GC_PARTIAL},
    {{347, 348}, .kind = GC_MARK_STEP},
    {{133, 134}, .cause = GC_ALLOCATION_FAILURE},
    {{131, 51, 50}, .cause = GC_EXPLICIT_REQUEST},
    {{132, 75, 74}, .cause = GC_CONCURRENT_MARK},
    {{54, 55}, .phase = GC_MARKED},
    {{56, 57, 740}, .phase = GC_SWEPT},
    {{136, 137, 58, 59}, .phase = GC_COMPACTED},
    {{60, 94, 61}, .phase = GC_UNLOADED},
};

const struct gc_pair *gc_pair_of(const struct event *event)
{
    for (const struct gc_pair *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++) {
        for (size_t i = 0; i < COUNT_OF(pair->ids); i++) {
            if (pair->ids[i] == event->tracepoint->id)
                return pair;
        }
    }
    return pairs;
}

unsigned gc_pair_bit(const struct gc_pair *pair)
{
    return 1U << (pair - pairs);
}

/*
 * Each watch's pattern ends with free and total bytes: of new and old space, or of the whole
 * heap.
 */
struct heap heap_of(const struct event *event, const struct value *values)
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
