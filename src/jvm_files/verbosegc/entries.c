#include "jvm_files/verbosegc/entries.h"

#include <xxhash.h>

/* Longer than any pause, and short enough for sums of them. */
#define LONGEST_MS 1e9

/* NaN unless it is there, and a number that can be a size or a length. */
static double number_of(const struct element *element, const char *name)
{
    const char *text = attribute_of(element, name);
    char *end = NULL;
    double value = text ? strtod(text, &end) : NAN;
    return text && end > text && !*end && value >= 0 && value < 1e19 ? value : NAN;
}

static double length_of(const struct element *element, const char *name)
{
    double ms = number_of(element, name);
    return ms < LONGEST_MS ? round(ms * 1e6) : NAN;
}

static bool has_value(const struct element *element, const char *name, const char *value)
{
    return slice_is(slice_of(attribute_of(element, name)), value);
}

static void add_incidental(struct entries *entries, enum gc_happening what, double amount)
{
    if (!isnan(amount))
        *VECTOR_PUSH(entries->log->incidentals) =
            (struct gc_incidental){.place = entries->place, .what = what, .amount = amount};
}

static void take_setting(struct entries *entries, const struct element *element)
{
    if (has_value(element, "name", "maxHeapSize"))
        entries->log->heap_limit = fmax(number_of(element, "value"), 0);
}

/* Arguments can hold passwords, so none is kept. */
static void take_argument(struct entries *entries, const struct element *element)
{
    struct gc_log *log = entries->log;
    struct slice argument = slice_of(attribute_of(element, "name"));
    log->arguments_hash = XXH3_64bits_withSeed(argument.data, argument.size, log->arguments_hash);
    uint64_t pid;
    if (slice_take_prefix(&argument, "-Dsun.java.launcher.pid=") &&
        slice_to_decimal(argument, &pid))
        log->pid = pid;
}

static void begin_pause(struct entries *entries, const struct element *element)
{
    entries->log->unfinished_pauses += entries->is_pausing;
    entries->is_pausing = true;
    entries->pause = gc_pause_at(entries->place);
    entries->pause.interval_ns = (int64_t)fmax(length_of(element, "intervalms"), 0);
}

/* For entries that are written when the pause is over. */
static void date_back(struct entries *entries, double length_ns)
{
    struct gc_place *start = &entries->pause.start;
    *start = entries->place;
    start->time_ns = start->steady_ns = start->time_ns - (int64_t)length_ns;
}

static void keep_pause(struct entries *entries, double length_ns, double longest_ns)
{
    struct gc_pause *pause = &entries->pause;
    pause->length_ns = (int64_t)length_ns;
    pause->longest_ns = (int64_t)longest_ns;
    /* Another copy of the pause may lack its start, but none lacks its end. */
    pause->start.id = entries->place.id;
    *VECTOR_PUSH(entries->log->pauses) = *pause;
    *pause = gc_pause_at(entries->place);
}

static void end_pause(struct entries *entries, const struct element *element)
{
    struct gc_pause *pause = &entries->pause;
    double length_ns = length_of(element, "durationms");
    if (isnan(length_ns))
        return;
    if (!entries->is_pausing)
        date_back(entries, length_ns);
    if (entries->has_kickoff && !pause->kinds && pause->cause == GC_UNEXPLAINED)
        pause->cause = GC_CONCURRENT_KICKOFF;
    if (pause->cause == GC_CONCURRENT_KICKOFF || (pause->kinds & GC_GLOBAL))
        entries->has_kickoff = false;
    entries->is_pausing = false;
    keep_pause(entries, length_ns, length_ns);
}

static void take_wait(struct entries *entries, const struct element *element)
{
    entries->pause.wait_ns = length_of(element, "timems");
}

static void take_kickoff(struct entries *entries, const struct element *element)
{
    (void)element;
    entries->has_kickoff = true;
    add_incidental(entries, GC_KICKED_OFF, 0);
}

static void take_kind(struct entries *entries, const struct element *element)
{
    static const struct {
        const char *type;
        enum gc_kind kind;
    } kinds[] = {{"scavenge", GC_SCAVENGE},
                 {"global", GC_GLOBAL},
                 {"global garbage collect", GC_GLOBAL},
                 {"partial gc", GC_PARTIAL},
                 {"global mark phase", GC_MARK_STEP}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_value(element, "type", kinds[i].type))
            entries->pause.kinds |= kinds[i].kind;
    }
}

static void begin_collection(struct entries *entries, const struct element *element)
{
    entries->next_heap = entries->pause.kinds ? HEAP_IGNORED : HEAP_BEFORE;
    take_kind(entries, element);
}

static void end_collection(struct entries *entries, const struct element *element)
{
    entries->next_heap = HEAP_AFTER;
    take_kind(entries, element);
}

static void set_heap_after(struct gc_pause *pause, double used, double total)
{
    if (used >= 0) {
        pause->after = (struct heap){used, total};
        pause->survived = used;
    }
}

static void take_heap(struct entries *entries, const struct element *element)
{
    double total = number_of(element, "total");
    double used = total - number_of(element, "free");
    if (entries->next_heap == HEAP_BEFORE && used >= 0)
        entries->pause.used_before = used;
    else if (entries->next_heap == HEAP_AFTER)
        set_heap_after(&entries->pause, used, total);
    entries->next_heap = HEAP_IGNORED;
}

static void take_operation(struct entries *entries, const struct element *element)
{
    static const struct {
        const char *type;
        enum gc_happening phase;
    } phases[] = {{"mark", GC_MARKED}, {"global mark", GC_MARKED}, {"mark increment", GC_MARKED},
                  {"sweep", GC_SWEPT}, {"compact", GC_COMPACTED},  {"classunload", GC_UNLOADED}};
    double length_ns = length_of(element, "timems");
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (has_value(element, "type", phases[i].type))
            add_incidental(entries, phases[i].phase, length_ns);
    }
    if (has_value(element, "type", "syncgc") && !isnan(length_ns)) {
        entries->pause.kinds = GC_GLOBAL;
        date_back(entries, length_ns);
        keep_pause(entries, length_ns, length_ns);
    }
}

static void take_quanta(struct entries *entries, const struct element *element)
{
    double count = number_of(element, "quantumCount");
    double length_ns = count * length_of(element, "meanTimeMs");
    double longest_ns = length_of(element, "maxTimeMs");
    if (!(count >= 1 && count <= UINT32_MAX && length_ns < LONGEST_MS * 1e6) || isnan(longest_ns))
        return;
    entries->pause.count = (uint32_t)count;
    entries->pause.cause = GC_QUANTUM;
    entries->pause.kinds = GC_GLOBAL;
    date_back(entries, length_ns);
    keep_pause(entries, length_ns, longest_ns);
}

/* Metronome gives the details of a pause after its length. Null if they are of no pause here. */
static struct gc_pause *described_pause(const struct entries *entries)
{
    const gc_pause_list *pauses = &entries->log->pauses;
    struct gc_pause *last = pauses->count > 0 ? &pauses->items[pauses->count - 1] : NULL;
    return last && last->start.id == entries->place.id ? last : NULL;
}

static void take_reason(struct entries *entries, const struct element *element)
{
    struct gc_pause *pause = described_pause(entries);
    if (!pause)
        return;
    pause->cause = gc_cause_of_reason(slice_of(attribute_of(element, "reason")));
    pause->wait_ns = length_of(element, "exclusiveaccessTimeMs");
}

/* Metronome's heap never changes its size. */
static void take_free_bytes(struct entries *entries, const struct element *element)
{
    struct gc_pause *pause = described_pause(entries);
    double total = entries->log->heap_limit;
    if (!pause || total == 0 || !has_value(element, "type", "heap"))
        return;
    double used_before = total - number_of(element, "bytesBefore");
    pause->used_before = used_before >= 0 ? used_before : NAN;
    double free_bytes = number_of(element, pause->cause == GC_QUANTUM ? "maxBytes" : "bytesAfter");
    set_heap_after(pause, total - free_bytes, total);
}

/* Eden takes its regions from the rest of the heap. */
static void take_resize(struct entries *entries, const struct element *element)
{
    bool is_growth = has_value(element, "type", "expand");
    if ((is_growth || has_value(element, "type", "contract")) &&
        !has_value(element, "space", "eden") && number_of(element, "amount") > 0)
        add_incidental(entries, is_growth ? GC_EXPANDED : GC_CONTRACTED,
                       number_of(element, "amount"));
}

static void take_failure(struct entries *entries, const struct element *element)
{
    add_incidental(entries, GC_FAILED_TO_ALLOCATE, number_of(element, "bytesRequested"));
}

static void take_out_of_memory(struct entries *entries, const struct element *element)
{
    (void)element;
    add_incidental(entries, GC_RAN_OUT, 0);
}

static void take_warning(struct entries *entries, const struct element *element)
{
    struct slice details = slice_of(attribute_of(element, "details"));
    if (slice_starts_with(details, "excessive gc activity"))
        add_incidental(entries, slice_contains(details, "fail") ? GC_GAVE_UP : GC_WAS_EXCESSIVE, 0);
}

static const struct meaning {
    const char *name;
    void (*take)(struct entries *entries, const struct element *element);
    enum gc_cause cause;
} meanings[] = {
    /* In the order of strcmp. */
    {"af-start", .cause = GC_ALLOCATION_FAILURE},
    {"allocation-taxation", .cause = GC_TAXATION},
    {"allocation-unsatisfied", .take = take_failure},
    {"attribute", .take = take_setting},
    {"concurrent-collection-start", .cause = GC_CONCURRENT_MARK},
    {"concurrent-global-final", .cause = GC_CONCURRENT_MARK},
    {"concurrent-kickoff", .take = take_kickoff},
    {"exclusive-end", .take = end_pause},
    {"exclusive-start", .take = begin_pause},
    {"free-mem", .take = take_free_bytes},
    {"free-mem-delta", .take = take_free_bytes},
    {"gc-end", .take = end_collection},
    {"gc-op", .take = take_operation},
    {"gc-start", .take = begin_collection},
    {"heap-resize", .take = take_resize},
    {"mem-info", .take = take_heap},
    {"out-of-memory", .take = take_out_of_memory},
    {"quanta", .take = take_quanta},
    {"response-info", .take = take_wait},
    {"syncgc-info", .take = take_reason},
    {"sys-start", .cause = GC_EXPLICIT_REQUEST},
    {"vmarg", .take = take_argument},
    {"warning", .take = take_warning},
};

static int by_name(const void *name, const void *meaning)
{
    return strcmp(name, ((const struct meaning *)meaning)->name);
}

void take_element(struct entries *entries, const struct element *element)
{
    const struct meaning *meaning =
        bsearch(element->name, meanings, COUNT_OF(meanings), sizeof *meanings, by_name);
    if (meaning && meaning->take)
        meaning->take(entries, element);
    else if (meaning && entries->pause.cause == GC_UNEXPLAINED && !entries->pause.kinds)
        entries->pause.cause = meaning->cause;
}
