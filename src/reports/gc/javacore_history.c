#include "reports/gc/javacore_history.h"

#include "base/text_search.h"

#define DAY_NS (NS_PER_SECOND * 24 * 3600)
/* As between a log and a trace. */
#define SAME_EVENT_NS NS_PER_SECOND

enum {
    /* A real history is one trace buffer, so this only bounds the work on a damaged one. */
    LINE_LIMIT = 4096
};

struct listed_event {
    int64_t time_ns;
    struct slice label;
    struct slice text;
};

/* "19:17:16:534723108 GMT j9mm.101 -   J9AllocateIndexableObject() returning NULL! ..." */
static bool read_event(const char *line, struct listed_event *event)
{
    static const uint64_t limits[] = {24, 60, 60, NS_PER_SECOND};
    struct slice rest = slice_of(line);
    struct slice time = slice_take_until(&rest, ' ');
    *event = (struct listed_event){0};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        uint64_t part;
        if (!slice_to_decimal(slice_take_until(&time, ':'), &part) || part >= limits[i])
            return false;
        event->time_ns = event->time_ns * (int64_t)limits[i] + (int64_t)part;
    }
    bool is_utc = slice_is(slice_take_until(&rest, ' '), "GMT");
    event->label = slice_take_until(&rest, ' ');
    event->text = rest;
    return is_utc;
}

/* Empty if the text lacks the mark. */
static struct slice after(struct slice text, const char *mark)
{
    struct slice rest = slice_of("");
    split_at_first(text, mark, &text, &rest);
    return rest;
}

static double take_number(struct slice *rest)
{
    uint64_t number;
    return slice_to_decimal(slice_take_digits(rest), &number) ? (double)number : NAN;
}

double bytes_refused_in(const char *line)
{
    struct listed_event event;
    if (!read_event(line, &event) ||
        (!slice_is(event.label, "j9mm.100") && !slice_is(event.label, "j9mm.101")))
        return NAN;
    struct slice size = after(event.text, "NULL! ");
    double bytes = take_number(&size);
    return slice_starts_with(size, " bytes") ? bytes : NAN;
}

/* "memory=857120/134217728" is what is free, and the size. */
static struct heap heap_in(struct slice text)
{
    struct slice rest = after(text, "memory=");
    double free_bytes = take_number(&rest);
    double total = slice_take_prefix(&rest, "/") ? take_number(&rest) : NAN;
    return (struct heap){total - free_bytes, total};
}

static bool are_close(int64_t a_ns, int64_t b_ns, int64_t margin_ns)
{
    int64_t apart_ns = llabs(elapsed_ns(a_ns, b_ns) % DAY_NS);
    return apart_ns <= margin_ns || DAY_NS - apart_ns <= margin_ns;
}

/* Without a common clock, the same size must do. */
static bool is_in_history(const struct gc_history *history, const struct gc_incidental *refusal)
{
    for (size_t i = 0; i < history->incidentals.count; i++) {
        const struct gc_incidental *known = &history->incidentals.items[i];
        if (gc_is_refusal(known) && (known->amount == refusal->amount || known->amount == 0) &&
            (history->has_local_times ||
             are_close(known->place.time_ns, refusal->place.time_ns, SAME_EVENT_NS)))
            return true;
    }
    return false;
}

static bool is_listed(const listed_refusal_list *list, const struct gc_incidental *refusal)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].refusal.place.time_ns == refusal->place.time_ns)
            return true;
    }
    return false;
}

static void add_refusals(listed_refusal_list *list, struct section *section,
                         const struct javacore *javacore, const struct gc_history *history)
{
    size_t count = javacore->gc_history.count;
    struct listed_event collection = {.text = slice_of("")};
    for (size_t i = count < LINE_LIMIT ? count : LINE_LIMIT; i-- > 0;) {
        const struct javacore_line *line = &javacore->gc_history.items[i];
        struct listed_event event;
        if (!read_event(line->text, &event))
            continue;
        if (slice_is(event.label, "j9mm.475"))
            collection = event;
        struct gc_incidental refusal = {.place = {.time_ns = event.time_ns,
                                                  .file = javacore->file,
                                                  .line = (uint32_t)line->number},
                                        .what = GC_FAILED_TO_ALLOCATE,
                                        .amount = bytes_refused_in(line->text)};
        if (isnan(refusal.amount) || is_listed(list, &refusal) || is_in_history(history, &refusal))
            continue;
        struct slice space = after(event.text, "memory space '");
        if (space.size > 0)
            refusal.name = arena_copy(&section->arena, slice_take_until(&space, '\''));
        bool is_fresh = are_close(collection.time_ns, event.time_ns, SAME_EVENT_NS);
        *VECTOR_PUSH(*list) = (struct listed_refusal){refusal, is_fresh ? heap_in(collection.text)
                                                                        : (struct heap){NAN, NAN}};
    }
}

listed_refusal_list refusals_only_in_javacores(struct section *section, const struct life *life,
                                               const struct gc_history *history)
{
    listed_refusal_list list = {0};
    for (size_t i = 0; i < life->javacores.count; i++)
        add_refusals(&list, section, life->javacores.items[i], history);
    return list;
}
