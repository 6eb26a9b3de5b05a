/* The verdict on an exhausted Java heap. */
#include "reports/gc/heap_trend.h"
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/refusals.h"
#include "reports/verdict/standing.h"

#define HUGE_BYTES (UINT64_C(64) << 20)

/* Null unless the trace follows the error. */
static const struct memory_error *traced_error(const struct inquiry *inquiry)
{
    const struct opinion *opinion = &inquiry->of_trace;
    for (size_t i = 0; opinion->trail && i < PART_COUNT; i++) {
        if (opinion->clue == &opinion->trail->error.parts[i])
            return &opinion->trail->error;
    }
    return NULL;
}

static void add_traced_frames(const struct inquiry *inquiry, const struct memory_error *error)
{
    for (size_t at = 0; at < error->frames.count; at += strlen(error->frames.items + at) + 1)
        *VECTOR_PUSH(inquiry->verdict->frames) = phrase(inquiry, "%s", error->frames.items + at);
}

static const char *limit_of_heap(const struct inquiry *inquiry)
{
    struct slice size = option_value(inquiry->incident, "-Xmx");
    return size.size > 0 && ascii_is_digit(size.data[0])
               ? phrase(inquiry, "-Xmx%.*s", SLICE_ARGS(size))
               : NULL;
}

static void tell_state_of_heap(const struct inquiry *inquiry, bool was_forced)
{
    const struct javacore *javacore = agreeing_javacore(inquiry);
    const char *limit = limit_of_heap(inquiry);
    if (javacore && javacore->heap.total > 0) {
        const char *use = phrase(inquiry, "%s of %s", spelled_bytes(inquiry, javacore->heap.in_use),
                                 spelled_bytes(inquiry, javacore->heap.total));
        cite_line(inquiry, javacore->heap.line, "Heap in use: %s", use);
        tell(inquiry, ", with %s in use", use);
    }
    if (limit)
        tell(inquiry, " (%s)", limit);
    if (was_forced)
        tell(inquiry, ", after collections had come to take nearly all the time");
    tell(inquiry, ".");
}

static void describe_impossible_array(const struct inquiry *inquiry, const struct clue *too_big,
                                      const char *place)
{
    set_headline(inquiry, "array too big for any heap");
    tell(inquiry, "%s got an OutOfMemoryError%s for an array", the_thread(inquiry, true), place);
    if (too_big && clue_has_arguments(too_big))
        tell(inquiry, " of %s elements",
             spelled(inquiry->section, UNIT_COUNT, (double)(uint32_t)clue_number(too_big, 0)));
    tell(inquiry, ", which is too big for any heap.");
    advise(inquiry, "Find where that length comes from. A larger -Xmx will not help.");
}

static void advise_on_heap(const struct inquiry *inquiry, const struct heap_trend *trend,
                           bool is_huge)
{
    const char *limit = limit_of_heap(inquiry);
    const char *raise =
        limit ? phrase(inquiry, "raise the limit above %s", limit) : "set a larger -Xmx";
    if (trend->kind == TREND_STEADY_GROWTH)
        advise(inquiry, "Open the heap dump (.phd) or the core in Eclipse MAT to see what keeps "
                        "growing. If it is a leak, a larger -Xmx only puts the error off.");
    else if (is_huge || trend->kind == TREND_HUGE_ALLOCATION)
        advise(inquiry,
               "One request this large is the first suspect: check its size in the code that "
               "made it, and %s only if it is meant.",
               raise);
    else
        advise(inquiry,
               "Open the heap dump (.phd) or the core in Eclipse MAT to see what fills "
               "the heap, since this thread may only have been the last to ask. If all "
               "of it is needed, %s.",
               raise);
    if (inquiry->incident->life->gc_logs.count == 0)
        advise(inquiry, "To tell a leak from a spike, send the verbose GC log, or run with "
                        "-Xverbosegclog:gc.%%pid.%%seq.xml,5,10000.");
}

static void describe_suspicion(const struct inquiry *inquiry)
{
    set_headline(inquiry, "OutOfMemoryError, probably the heap");
    if (traced_error(inquiry))
        tell(inquiry,
             "%s got an OutOfMemoryError with no sign of a native failure, but the trace "
             "lacks the allocation that failed.",
             the_thread(inquiry, true));
    else
        tell(inquiry,
             "%s wrote the dumps of an OutOfMemoryError while the heap was in trouble, "
             "but its own failure is not in the trace.",
             the_thread(inquiry, true));
    if (inquiry->of_trace.standing == STANDING_LEADS)
        tell(inquiry, " The message in the javacore of the same dump would settle it.");
}

static const char *find_place(const struct inquiry *inquiry, const struct memory_error *error)
{
    const text_list *frames = &inquiry->verdict->frames;
    if (frames->count > 0)
        return java_place(inquiry, failing_thread(inquiry->javacore));
    if (!error)
        return "";
    add_traced_frames(inquiry, error);
    inquiry->verdict->lacks_inner_frames = error->lacks_inner_frames;
    if (error->lacks_inner_frames)
        advise(inquiry, "The stack is so deep that the Snap has lost its innermost frames. The "
                        "javacore of the same dump has them.");
    return frames->count > 0 && !error->lacks_inner_frames
               ? phrase(inquiry, " in %s", frames->items[0])
               : "";
}

/* Returns whether the request was huge. */
static bool describe_failure(const struct inquiry *inquiry, const struct memory_error *error,
                             const char *place)
{
    const struct javacore *javacore = agreeing_javacore(inquiry);
    uint64_t bytes = error ? (uint64_t)clue_number(&error->parts[PART_ALLOCATION], 0) : 0;
    bool is_huge = javacore && javacore->heap.total > 0 ? bytes > javacore->heap.total / 4
                                                        : bytes >= HUGE_BYTES;
    if (is_huge)
        set_headline(inquiry, "one request for %s", spelled_bytes(inquiry, bytes));
    else
        set_headline(inquiry, "Java heap full");
    tell(inquiry, "%s got an OutOfMemoryError%s: the Java heap had no room",
         the_thread(inquiry, true), place);
    if (bytes > 0)
        tell(inquiry, " for %s%s bytes", is_huge ? "one huge request of " : "",
             spelled(inquiry->section, UNIT_COUNT, (double)bytes));
    tell_state_of_heap(inquiry, error && is_there(&error->parts[PART_FORCED]));
    return is_huge;
}

/* `alone` is the javacore, if no trace follows its error; else null. */
static void tell_background(const struct inquiry *inquiry, const struct heap_trend *trend,
                            const struct javacore *alone)
{
    const char *refusal = alone ? cite_refusals(inquiry, alone) : NULL;
    if (trend->text && inquiry->verdict->certainty == CERTAINTY_SHOWN)
        tell(inquiry, " %s", trend->text);
    else if (alone)
        tell(inquiry,
             " The thread that gets the error need not be the one that filled the heap%s%s.",
             refusal ? "; the last failed request in the GC history was for " : "",
             refusal ? refusal : "");
    if (trend->text && trend->evidence.file)
        *VECTOR_PUSH(inquiry->verdict->evidence) = trend->evidence;
}

void describe_full_heap(const struct inquiry *inquiry)
{
    const struct memory_error *error = traced_error(inquiry);
    const struct javacore *javacore = agreeing_javacore(inquiry);
    for (size_t i = 0; error && i < PART_COUNT; i++)
        cite_clue(inquiry, &error->parts[i]);
    if (!error && inquiry->of_trace.clue)
        cite_clue(inquiry, inquiry->of_trace.clue);
    if (javacore)
        cite_event(inquiry);

    const char *place = find_place(inquiry, error);
    struct slice message = javacore ? slice_of(javacore->event.message)
                           : error  ? clue_text(&error->parts[PART_MESSAGE], 1)
                                    : slice_of("");
    if ((error && is_there(&error->parts[PART_TOO_BIG])) ||
        slice_contains(message, "Requested array size")) {
        describe_impossible_array(inquiry, error ? &error->parts[PART_TOO_BIG] : NULL, place);
        tell_why_only_nearby(inquiry);
        return;
    }
    bool is_huge = false;
    if (javacore || (error && inquiry->of_trace.clue != &error->parts[PART_RAISED]))
        is_huge = describe_failure(inquiry, error, place);
    else
        describe_suspicion(inquiry);
    tell_why_only_nearby(inquiry);

    struct heap_trend trend =
        heap_trend_before(inquiry->section, inquiry->scene, inquiry->incident);
    tell_background(inquiry, &trend, error ? NULL : javacore);
    advise_on_heap(inquiry, &trend, is_huge);
}
