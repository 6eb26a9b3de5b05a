#include "reports/diff/changes.h"

enum {
    SCORE_COLUMN = 3,
    LABEL_LIMIT = 256
};

void start_changes(struct comparison *comparison, struct section *section)
{
    static const struct column columns[] = {{"change", "Change", UNIT_TEXT},
                                            {"good", "Good", UNIT_TEXT},
                                            {"bad", "Bad", UNIT_TEXT},
                                            {"score", "Score", UNIT_COUNT},
                                            {"certainty", "Certainty", UNIT_TEXT},
                                            {"subject", "Subject", UNIT_TEXT},
                                            {0}};
    comparison->changes = add_table(section, "changes", "Changes, most telling first", columns);
    comparison->changes->shown_rows = 30;
}

/* A count differs for a reason of the program's only if both traces could have shown it all. */
static unsigned doubts_about(const struct comparison *comparison, const struct change *change)
{
    unsigned doubts = 0;
    for (size_t side = 0; change->source && side < 2; side++)
        doubts |= coverage_of_tracepoint(&comparison->runs[side]->scene.coverage,
                                         change->source->component->name, change->source->id);
    unsigned relevant = DOUBTS_OF_COUNT | (change->needs_arguments ? DOUBT_NO_ARGUMENTS : 0);
    /* A module that only one run loaded is a true difference. */
    return doubts & relevant & ~(unsigned)DOUBT_NOT_LOADED;
}

/* Null if no process of the run has it. */
static const struct component *find_component(const struct analysis *run, const char *name)
{
    const struct model *model = run->scene.model;
    const struct component *component = NULL;
    for (size_t i = 0; !component && i < model->processes.count; i++)
        component = process_component(model->processes.items[i], name);
    return component;
}

static bool has_full_definitions(const struct component *component)
{
    return component->module && !component->module->is_known;
}

/* Subjects are matched by name. A method's is in its events, and any other in its definition. */
static bool is_named_otherwise(const struct comparison *comparison, const struct change *change)
{
    if (!change->source || (change->is_present[0] && change->is_present[1]))
        return false;
    const char *name = change->source->component->name;
    const struct component *good = find_component(comparison->runs[0], name);
    const struct component *bad = find_component(comparison->runs[1], name);
    return good && bad && strcmp(name, "mt") != 0 &&
           has_full_definitions(good) != has_full_definitions(bad);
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

bool add_change(struct comparison *comparison, const struct change *change)
{
    struct section *section = comparison->changes->section;
    unsigned doubts = doubts_about(comparison, change);
    if (doubts & (DOUBTS_NEVER_ON | DOUBT_NO_ARGUMENTS)) {
        comparison->incomparable++;
        return false;
    }
    if (is_named_otherwise(comparison, change)) {
        comparison->has_unlike_definitions = true;
        return false;
    }
    comparison->doubts |= doubts;
    char buffer[4 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    const bool *is_present = change->is_present;
    if (!is_present[0] || !is_present[1])
        sink_printf(&text, is_present[1] ? "new %s" : "%s gone", change->what);
    else
        put_ratio(&text, change->ratio, change->values);
    if (change->remark)
        sink_printf(&text, ", %s", change->remark);
    ADD_ROW(comparison->changes, TEXT(sink_string(&text)),
            TEXT(is_present[0] ? spelled(section, change->unit, change->values[0]) : NULL),
            TEXT(is_present[1] ? spelled(section, change->unit, change->values[1]) : NULL),
            NUMBER(round(10 * change->score)),
            TEXT(doubts || change->is_uncertain ? "likely" : "shown"), TEXT(change->subject));
    return true;
}

void finish_changes(struct comparison *comparison)
{
    struct section *section = comparison->changes->section;
    name_table_free(&comparison->spoken_for);
    sort_rows(comparison->changes, SCORE_COLUMN);
    unsigned doubts = comparison->doubts | coverage_of_trace(&comparison->runs[0]->scene.coverage) |
                      coverage_of_trace(&comparison->runs[1]->scene.coverage);
    if (row_count(comparison->changes) == 0)
        add_note(section, "No tracepoint, count, time or error differs notably.");
    if (comparison->incomparable > 0)
        add_note(section,
                 "Some differences (%zu) are left out, because their tracepoints were on in only "
                 "one of the runs, or lacked their arguments. Record both with the same options.",
                 comparison->incomparable);
    if (comparison->unchosen_functions > 0)
        add_note(section,
                 "The counts of some functions (%zu) are left out, because a run did not trace "
                 "them from start to end. Start both with the same methods=.",
                 comparison->unchosen_functions);
    if (comparison->has_unlike_definitions)
        add_note(section, "Some components are left out, because definitions were found for only "
                          "one of the runs. Name them with --defs.");
    if (comparison->traces_other_methods)
        add_note(section, "The runs have different methods= options. A method's self time includes "
                          "those of its callees that were not traced.");
    if (doubts)
        add_note(section, "What one trace lacks may still have happened: %s.",
                 spelled_doubts(section, doubts));
}

bool counts_differ(double one, double other)
{
    double larger = fmax(one, other);
    double smaller = fmin(one, other);
    return larger > 0 && larger >= 1.5 * smaller && larger - smaller >= 2 * sqrt(larger);
}

double ratio_score(const double values[2])
{
    double larger = fmax(fmax(values[0], values[1]), 1);
    double smaller = fmax(fmin(values[0], values[1]), 1);
    return fmin(log2(larger / smaller), 9) * (values[1] > values[0] ? 1 : 0.7);
}

static struct slice label_in(char buffer[LABEL_LIMIT], const char *component, uint32_t id)
{
    struct sink label = sink_over(buffer, LABEL_LIMIT);
    sink_printf(&label, "%u %s", id, component);
    return sink_slice(&label);
}

void speak_for(struct comparison *comparison, const char *component, uint32_t id)
{
    char buffer[LABEL_LIMIT];
    name_table_find(&comparison->spoken_for, label_in(buffer, component, id));
}

bool is_spoken_for(const struct comparison *comparison, const struct tracepoint *tracepoint)
{
    char buffer[LABEL_LIMIT];
    return name_table_get(&comparison->spoken_for,
                          label_in(buffer, tracepoint->component->name, tracepoint->id));
}

const struct report_run *run_of_report(const struct analysis *analysis, const char *name)
{
    const struct report_run *run = analysis->runs;
    while (strcmp(run->section.name, name) != 0)
        run++;
    return run;
}
