#include "reports/diff/diff.h"

#include "reports/diff/call_changes.h"

/* A count in one report's table, summed under a key made of some of its text columns. */
struct measure {
    const char *report;
    const char *table;
    const char *what;
    int key_columns[3]; /* -1 for none */
    size_t value_column;
    double weight;
    bool needs_arguments;
};

static const struct measure measures[] = {
    {"failures", "failures", "error", {0, 2, 4}, 1, 4, true},
    {"jvmti", "errors", "error code", {0, 3, -1}, 2, 4, true},
    {"summary", "exceptions", "exception", {0, 4, -1}, 1, 3, false},
    {"summary", "tracepoints", "tracepoint", {0, 4, -1}, 1, 1, false},
};

static void gather(struct name_table *changes, const struct table *table,
                   const struct measure *measure, size_t side)
{
    struct sink key = sink_growing();
    for (size_t row = 0; table && row < row_count(table); row++) {
        const struct cell *cells = row_at(table, row);
        double value = cells[measure->value_column].number;
        sink_rewind(&key, 0);
        for (size_t i = 0; i < COUNT_OF(measure->key_columns) && measure->key_columns[i] >= 0;
             i++) {
            if (cells[measure->key_columns[i]].text)
                sink_printf(&key, "%s%s", i ? " " : "", cells[measure->key_columns[i]].text);
        }
        struct change *change = name_table_find(changes, sink_slice(&key))->record;
        change->values[side] += value;
        change->is_present[side] |= !isnan(value);
        change->source = cells[0].source;
    }
    sink_free(&key);
}

/* Grows with the ratio, and a little with the size. Small changes score 0. */
static double score_of(const struct measure *measure, const struct change *change)
{
    const double *values = change->values;
    if (!change->is_present[0] || !change->is_present[1])
        return measure->weight * (change->is_present[1] ? 10 : 6) +
               log10(1 + fmax(values[0], values[1]));
    return counts_differ(values[0], values[1]) ? measure->weight * ratio_score(values) : 0;
}

/* An Exit by exception says more than that its call was made. */
static bool repeats_a_call(const struct comparison *comparison, const struct measure *measure,
                           const struct tracepoint *source)
{
    if (!source)
        return false;
    /* Which of method trace's tracepoints fire says only how the methods were compiled. */
    if (comparison->has_java_methods && strcmp(source->component->name, "mt") == 0)
        return true;
    /* All functions share their tracepoints, whose counts then say only which were chosen. */
    if (comparison->unchosen_functions > 0 && traces_functions(source->component))
        return true;
    return strcmp(measure->table, "tracepoints") == 0 && is_spoken_for(comparison, source);
}

static void compare_by(struct comparison *comparison, const struct measure *measure,
                       struct name_table *subjects)
{
    struct name_table changes = {.record_size = sizeof(struct change)};
    for (size_t side = 0; side < 2; side++) {
        const struct report_run *run = run_of_report(comparison->runs[side], measure->report);
        gather(&changes, find_table(&run->section, measure->table), measure, side);
    }
    for (size_t i = 0; i < changes.all.count; i++) {
        const struct name *name = changes.all.items[i];
        struct change *change = name->record;
        change->score = score_of(measure, change);
        /* An exception is a tracepoint too. */
        if (change->score == 0 || name_table_get(subjects, name_slice(name)) ||
            repeats_a_call(comparison, measure, change->source))
            continue;
        name_table_find(subjects, name_slice(name));
        change->subject = name->text;
        change->what = measure->what;
        change->ratio = "count";
        change->unit = UNIT_COUNT;
        change->needs_arguments = measure->needs_arguments;
        add_change(comparison, change);
    }
    name_table_free(&changes);
}

void compare_runs(const struct analysis *good, const struct analysis *bad, struct section *section)
{
    *section = (struct section){.name = "diff", .title = "Differences", .has_data = true};
    struct comparison comparison = {.runs = {good, bad}};
    start_changes(&comparison, section);
    compare_calls(&comparison);
    struct name_table subjects = {0};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        compare_by(&comparison, &measures[i], &subjects);
    name_table_free(&subjects);
    finish_changes(&comparison);
}
