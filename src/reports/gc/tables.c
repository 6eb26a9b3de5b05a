#include "reports/gc/tables.h"

enum {
    LISTED_LIMIT = 200,
    KIND_SETS = 2 * GC_MARK_STEP
};

static const char *const cause_names[] = {
    [GC_UNEXPLAINED] = "not recorded",
    [GC_ALLOCATION_FAILURE] = "allocation failure",
    [GC_EXPLICIT_REQUEST] = "explicit request",
    [GC_CONCURRENT_MARK] = "concurrent mark",
    [GC_CONCURRENT_KICKOFF] = "concurrent kickoff",
    [GC_TAXATION] = "allocation taxation",
    [GC_QUANTUM] = "quantum",
};

/* Null for none. */
static const char *spelled_kinds(struct section *section, unsigned kinds)
{
    static const char *const names[] = {"scavenge", "global", "partial", "mark step"};
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    for (unsigned kind = 0; kind < COUNT_OF(names); kind++) {
        if (kinds & 1U << kind)
            sink_printf(&text, "%s%s", kinds & ((1U << kind) - 1) ? " + " : "", names[kind]);
    }
    return kinds ? arena_copy(&section->arena, sink_slice(&text)) : NULL;
}

struct sum {
    double count;
    double total;
    double largest;
};

static void add_to(struct sum *sum, double count, double total, double largest)
{
    *sum = (struct sum){sum->count + count, sum->total + total, fmax(sum->largest, largest)};
}

static struct sum sum_of(const gc_incidental_list *incidentals, enum gc_happening what)
{
    struct sum sum = {0};
    for (size_t i = 0; i < incidentals->count; i++) {
        const struct gc_incidental *incidental = &incidentals->items[i];
        if (incidental->what == what)
            add_to(&sum, 1, incidental->amount, incidental->amount);
    }
    return sum;
}

static void add_causes(struct section *section, const gc_pause_list *pauses)
{
    static const struct column columns[] = {
        {"cause", "Cause", UNIT_TEXT},   {"kind", "Kind", UNIT_TEXT},
        {"count", "Pauses", UNIT_COUNT}, {"total", "Total", UNIT_DURATION},
        {"max", "Max", UNIT_DURATION},   {0}};
    struct sum sums[COUNT_OF(cause_names)][KIND_SETS] = {0};
    for (size_t i = 0; i < pauses->count; i++) {
        const struct gc_pause *pause = &pauses->items[i];
        add_to(&sums[pause->cause][pause->kinds], pause->count, (double)pause->length_ns,
               (double)pause->longest_ns);
    }
    struct table *table = add_table(section, "by_cause", "Pauses by cause and kind", columns);
    for (size_t cause = 0; cause < COUNT_OF(cause_names); cause++) {
        for (unsigned kinds = 0; kinds < KIND_SETS; kinds++) {
            struct sum sum = sums[cause][kinds];
            if (sum.count > 0)
                ADD_ROW(table, TEXT(cause_names[cause]),
                        TEXT(kinds ? spelled_kinds(section, kinds) : "none"), NUMBER(sum.count),
                        NUMBER(sum.total), NUMBER(sum.largest));
        }
    }
    sort_rows(table, 3);
}

static void add_phases(struct section *section, const gc_incidental_list *incidentals)
{
    static const struct column columns[] = {{"phase", "Phase", UNIT_TEXT},
                                            {"count", "Count", UNIT_COUNT},
                                            {"total", "Total", UNIT_DURATION},
                                            {"max", "Max", UNIT_DURATION},
                                            {0}};
    static const char *const names[] = {[GC_MARKED] = "mark",
                                        [GC_SWEPT] = "sweep",
                                        [GC_COMPACTED] = "compact",
                                        [GC_UNLOADED] = "class unloading"};
    struct table *table =
        add_table(section, "phases", "Phases other than scavenging and copying", columns);
    table->is_detail = true;
    for (size_t phase = 0; phase < COUNT_OF(names); phase++) {
        struct sum sum = sum_of(incidentals, (enum gc_happening)phase);
        if (sum.count > 0)
            ADD_ROW(table, TEXT(names[phase]), NUMBER(sum.count), NUMBER(sum.total),
                    NUMBER(sum.largest));
    }
}

static void add_latest(struct section *section, const gc_pause_list *pauses)
{
    static const struct column columns[] = {{"time", "Time", UNIT_TIME},
                                            {"kind", "Kind", UNIT_TEXT},
                                            {"wait", "Wait", UNIT_DURATION},
                                            {"pause", "Pause", UNIT_DURATION},
                                            {"used_before", "Used before", UNIT_BYTES},
                                            {"used_after", "Used after", UNIT_BYTES},
                                            {"heap", "Heap", UNIT_BYTES},
                                            {0}};
    struct table *table = add_table(section, "collections", "Latest pauses", columns);
    table->keeps_end = true;
    bool has_groups = false;
    size_t first = pauses->count > LISTED_LIMIT ? pauses->count - LISTED_LIMIT : 0;
    for (size_t i = first; i < pauses->count; i++) {
        const struct gc_pause *pause = &pauses->items[i];
        has_groups |= pause->count > 1;
        ADD_ROW(table, TIME(pause->start.time_ns), TEXT(spelled_kinds(section, pause->kinds)),
                NUMBER(pause->wait_ns), NUMBER(pause->longest_ns), NUMBER(pause->used_before),
                NUMBER(pause->after.used), NUMBER(pause->after.total));
    }
    if (has_groups)
        add_note(section, "Metronome logs its quanta in groups. All are counted, but only the "
                          "longest of each group is listed.");
}

void add_pause_tables(struct section *section, const gc_pause_list *pauses,
                      const gc_incidental_list *incidentals)
{
    add_causes(section, pauses);
    add_phases(section, incidentals);
    add_latest(section, pauses);
}

static void plot(struct series *series, int64_t time_ns, double value)
{
    if (!isnan(value))
        series_add(series, time_ns, value);
}

void add_gc_charts(struct section *section, const gc_pause_list *pauses)
{
    struct series lengths = {0};
    struct series before = {0};
    struct series after = {0};
    struct series size = {0};
    for (size_t i = 0; i < pauses->count; i++) {
        const struct gc_pause *pause = &pauses->items[i];
        struct period period = gc_pause_period(pause);
        plot(&lengths, period.from_ns, (double)pause->longest_ns);
        plot(&before, period.from_ns, pause->used_before);
        plot(&after, period.to_ns, pause->after.used);
        plot(&size, period.to_ns, pause->after.total);
    }
    struct chart *heap = add_chart(section, "Heap", UNIT_BYTES);
    chart_take(heap, "size", &size);
    chart_take(heap, "used before a collection", &before);
    chart_take(heap, "used after", &after);
    struct chart *bars = add_chart(section, "Pauses", UNIT_DURATION);
    bars->kind = CHART_BARS;
    chart_take(bars, "pause", &lengths);
}
