#include "reports/diff.h"

#include "analysis/names.h"

/* One number of one report's table, under a key made of some of its text columns. */
struct measure {
    const char *report;
    const char *table;
    const char *what;
    int key_columns[3]; /* -1 for none */
    size_t value_column;
    double weight;
    bool adds_up; /* over rows with one key; else the largest counts */
};

static const struct measure measures[] = {
    {"failures", "failures", "error", {0, 2, 4}, 1, 4, true},
    {"jvmti", "errors", "error code", {0, 3, -1}, 2, 4, true},
    {"summary", "exceptions", "exception", {0, 4, -1}, 1, 3, true},
    {"spans", "spans", "median time", {0, -1, -1}, 4, 2, false},
    {"spans", "spans", "p99 time", {0, -1, -1}, 5, 1.5, false},
    {"summary", "tracepoints", "tracepoint", {0, 4, -1}, 1, 1, true},
};

struct pair {
    double values[2];
    bool is_present[2];
};

static const struct table *table_for(const struct analysis *analysis, const struct measure *measure)
{
    size_t i = 0;
    while (strcmp(analysis->sections[i].name, measure->report) != 0)
        i++;
    return find_table(&analysis->sections[i], measure->table);
}

static void gather(struct name_table *pairs, const struct table *table,
                   const struct measure *measure, size_t side)
{
    struct sink key = sink_growing();
    for (size_t row = 0; row < row_count(table); row++) {
        const struct cell *cells = row_at(table, row);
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

static void add_change(struct table *changes, const struct measure *measure,
                       const struct name *name)
{
    const struct pair *pair = name->record;
    struct section *section = changes->section;
    enum unit unit = measure->adds_up ? UNIT_COUNT : UNIT_DURATION;
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink change = sink_over(buffer, sizeof buffer);
    if (!pair->is_present[0] || !pair->is_present[1])
        sink_printf(&change, pair->is_present[1] ? "new %s" : "%s gone", measure->what);
    else
        sink_printf(&change, "%s x%.3g", measure->adds_up ? "count" : measure->what,
                    pair->values[1] / pair->values[0]);
    ADD_ROW(changes, TEXT(sink_string(&change)),
            TEXT(pair->is_present[0] ? spelled(section, unit, pair->values[0]) : NULL),
            TEXT(pair->is_present[1] ? spelled(section, unit, pair->values[1]) : NULL),
            NUMBER(round(10 * score_of(measure, pair))), TEXT(name->text));
}

static bool is_partial(const struct analysis *analysis)
{
    const struct scene *scene = &analysis->scene;
    return scene->census.lost_events > 0 || scene->census.gaps > 0 ||
           trace_has_overwritten_events(scene->trace);
}

void compare_runs(const struct analysis *good, const struct analysis *bad, struct section *section)
{
    static const struct column columns[] = {
        {"change", "Change", UNIT_TEXT},   {"good", "Good", UNIT_TEXT},
        {"bad", "Bad", UNIT_TEXT},         {"score", "Score", UNIT_COUNT},
        {"subject", "Subject", UNIT_TEXT}, {0}};
    *section = (struct section){.name = "diff", .title = "Differences", .has_data = true};
    struct table *changes = add_table(section, "changes", "Changes, most telling first", columns);
    struct name_table listed = {0};
    changes->shown_rows = 30;
    for (const struct measure *measure = measures; measure < measures + COUNT_OF(measures);
         measure++) {
        struct name_table pairs = {.record_size = sizeof(struct pair)};
        gather(&pairs, table_for(good, measure), measure, 0);
        gather(&pairs, table_for(bad, measure), measure, 1);
        for (size_t i = 0; i < pairs.all.count; i++) {
            const struct name *name = pairs.all.items[i];
            /* An exception is a tracepoint too, and a slower median implies the rest. */
            if (score_of(measure, name->record) > 0 && !name_table_get(&listed, name_slice(name)))
                add_change(changes, measure, name);
            if (score_of(measure, name->record) > 0)
                name_table_find(&listed, name_slice(name));
        }
        name_table_free(&pairs);
    }
    name_table_free(&listed);
    sort_rows(changes, 3);
    if (row_count(changes) == 0)
        add_note(section, "No tracepoint, count, time or error differs notably.");
    if (is_partial(good) || is_partial(bad))
        add_note(
            section,
            "History was overwritten or lost, so what one trace lacks may still have happened.");
}
