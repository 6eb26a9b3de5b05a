#include "reports/diff.h"

#include "model/names.h"

/* One number of one report's table, under a key made of some of its text columns. */
struct measure {
    const char *report;
    const char *table;
    const char *what;
    int key_columns[3]; /* -1 for none */
    size_t value_column;
    double weight;
    bool adds_up; /* over rows with one key; else the largest counts */
    bool needs_arguments;
    double fewest_calls; /* in each run, for a time to count */
};

enum {
    CALLS_COLUMN = 1,
    /* With fewer, the slowest one or two calls are the 99th percentile. */
    FEWEST_CALLS_FOR_P99 = 200
};

static const struct measure measures[] = {
    {"failures", "failures", "error", {0, 2, 4}, 1, 4, true, true, 0},
    {"jvmti", "errors", "error code", {0, 3, -1}, 2, 4, true, true, 0},
    {"summary", "exceptions", "exception", {0, 4, -1}, 1, 3, true, false, 0},
    {"spans", "spans", "median time", {0, -1, -1}, 4, 2, false, false, 1},
    {"spans", "spans", "p99 time", {0, -1, -1}, 5, 1.5, false, false, FEWEST_CALLS_FOR_P99},
    {"summary", "tracepoints", "tracepoint", {0, 4, -1}, 1, 1, true, false, 0},
};

struct pair {
    double values[2];
    bool is_present[2];
    const struct tracepoint *source;
};

struct comparison {
    const struct analysis *runs[2];
    struct table *changes;
    struct name_table subjects;
    unsigned doubts;
    size_t incomparable;
};

static const struct table *table_for(const struct analysis *analysis, const struct measure *measure)
{
    size_t i = 0;
    while (strcmp(analysis->runs[i].section.name, measure->report) != 0)
        i++;
    return find_table(&analysis->runs[i].section, measure->table);
}

static void gather(struct name_table *pairs, const struct table *table,
                   const struct measure *measure, size_t side)
{
    struct sink key = sink_growing();
    for (size_t row = 0; row < row_count(table); row++) {
        const struct cell *cells = row_at(table, row);
        if (!measure->adds_up && cells[CALLS_COLUMN].number < measure->fewest_calls)
            continue;
        double value = cells[measure->value_column].number;
        sink_rewind(&key, 0);
        for (size_t i = 0; i < COUNT_OF(measure->key_columns) && measure->key_columns[i] >= 0;
             i++) {
            if (cells[measure->key_columns[i]].text)
                sink_printf(&key, "%s%s", i ? " " : "", cells[measure->key_columns[i]].text);
        }
        struct pair *pair = name_table_find(pairs, sink_slice(&key))->record;
        pair->values[side] =
            measure->adds_up ? pair->values[side] + value : fmax(pair->values[side], value);
        pair->is_present[side] |= !isnan(value);
        pair->source = cells[0].source;
    }
    sink_free(&key);
}

/* Grows with the ratio, and a little with the size. Small changes score 0. */
static double score_of(const struct measure *measure, const struct pair *pair)
{
    double larger = fmax(pair->values[0], pair->values[1]);
    double smaller = fmin(pair->values[0], pair->values[1]);
    if (!pair->is_present[0] || !pair->is_present[1])
        return measure->adds_up
                   ? measure->weight * (pair->is_present[1] ? 10 : 6) + log10(1 + larger)
                   : 0;
    /* Below a microsecond, or a handful of events, a change is noise. */
    double noise = measure->adds_up ? 2 * sqrt(larger) : 1000;
    if (larger < 1.5 * smaller || larger - smaller < noise)
        return 0;
    return measure->weight * fmin(log2(larger / fmax(smaller, 1)), 9) *
           (pair->values[1] > pair->values[0] ? 1 : 0.7);
}

/* A count differs for a reason of the program's only if both traces could have shown it all. */
static unsigned doubts_about(const struct comparison *comparison, const struct measure *measure,
                             const struct pair *pair)
{
    unsigned doubts = 0;
    for (size_t side = 0; pair->source && side < 2; side++)
        doubts |= coverage_of_tracepoint(&comparison->runs[side]->scene.coverage,
                                         pair->source->component->name, pair->source->id);
    unsigned relevant = DOUBTS_OF_COUNT | (measure->needs_arguments ? DOUBT_NO_ARGUMENTS : 0);
    /* A module that only one run loaded is a true difference. */
    return doubts & relevant & ~(unsigned)DOUBT_NOT_LOADED;
}

/* A time is zero if it was less than a tick of the clock, and then there is no ratio. */
static void put_ratio(struct sink *out, const char *what, const double values[2])
{
    if (values[0] == 0 || values[1] == 0) {
        sink_printf(out, "%s %s", what, values[0] == 0 ? "up from 0" : "down to 0");
        return;
    }
    double ratio = values[1] / values[0];
    sink_printf(out, ratio < 100 ? "%s x%.3g" : "%s x%.0f", what, ratio);
}

static void add_change(struct comparison *comparison, const struct measure *measure,
                       const struct name *name)
{
    const struct pair *pair = name->record;
    struct section *section = comparison->changes->section;
    enum unit unit = measure->adds_up ? UNIT_COUNT : UNIT_DURATION;
    unsigned doubts = measure->adds_up ? doubts_about(comparison, measure, pair) : 0;
    if (doubts & (DOUBTS_NEVER_ON | DOUBT_NO_ARGUMENTS)) {
        comparison->incomparable++;
        return;
    }
    comparison->doubts |= doubts;
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink change = sink_over(buffer, sizeof buffer);
    if (!pair->is_present[0] || !pair->is_present[1])
        sink_printf(&change, pair->is_present[1] ? "new %s" : "%s gone", measure->what);
    else
        put_ratio(&change, measure->adds_up ? "count" : measure->what, pair->values);
    ADD_ROW(comparison->changes, TEXT(sink_string(&change)),
            TEXT(pair->is_present[0] ? spelled(section, unit, pair->values[0]) : NULL),
            TEXT(pair->is_present[1] ? spelled(section, unit, pair->values[1]) : NULL),
            NUMBER(round(10 * score_of(measure, pair))), TEXT(doubts ? "likely" : "shown"),
            TEXT(name->text));
}

static void compare_by(struct comparison *comparison, const struct measure *measure)
{
    struct name_table pairs = {.record_size = sizeof(struct pair)};
    for (size_t side = 0; side < 2; side++)
        gather(&pairs, table_for(comparison->runs[side], measure), measure, side);
    for (size_t i = 0; i < pairs.all.count; i++) {
        const struct name *name = pairs.all.items[i];
        /* An exception is a tracepoint too, and a slower median implies the rest. */
        if (score_of(measure, name->record) == 0 ||
            name_table_get(&comparison->subjects, name_slice(name)))
            continue;
        name_table_find(&comparison->subjects, name_slice(name));
        add_change(comparison, measure, name);
    }
    name_table_free(&pairs);
}

static void add_notes(const struct comparison *comparison, struct section *section)
{
    unsigned doubts = comparison->doubts | coverage_of_trace(&comparison->runs[0]->scene.coverage) |
                      coverage_of_trace(&comparison->runs[1]->scene.coverage);
    if (row_count(comparison->changes) == 0)
        add_note(section, "No tracepoint, count, time or error differs notably.");
    if (comparison->incomparable > 0)
        add_note(section,
                 "Some differences (%zu) are left out, because their tracepoints were on in only "
                 "one of the runs, or lacked their arguments. Record both with the same options.",
                 comparison->incomparable);
    if (doubts)
        add_note(section, "What one trace lacks may still have happened: %s.",
                 spelled_doubts(section, doubts));
}

void compare_runs(const struct analysis *good, const struct analysis *bad, struct section *section)
{
    static const struct column columns[] = {{"change", "Change", UNIT_TEXT},
                                            {"good", "Good", UNIT_TEXT},
                                            {"bad", "Bad", UNIT_TEXT},
                                            {"score", "Score", UNIT_COUNT},
                                            {"certainty", "Certainty", UNIT_TEXT},
                                            {"subject", "Subject", UNIT_TEXT},
                                            {0}};
    *section = (struct section){.name = "diff", .title = "Differences", .has_data = true};
    struct comparison comparison = {
        .runs = {good, bad},
        .changes = add_table(section, "changes", "Changes, most telling first", columns)};
    comparison.changes->shown_rows = 30;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        compare_by(&comparison, &measures[i]);
    name_table_free(&comparison.subjects);
    sort_rows(comparison.changes, 3);
    add_notes(&comparison, section);
}
