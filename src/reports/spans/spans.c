/* Time between each Entry and its Exit. */
#include "reports/common/report.h"
#include "reports/spans/span_totals.h"
#include "reports/spans/tree_table.h"
#include "template/pairing.h"

enum {
    STACK_LIMIT = 500 * 1000,
    /* Old JVMs have these for exits by exception, and type them as ordinary Exits. */
    FIRST_OLD_THROW_ID = 12,
    LAST_OLD_THROW_ID = 17
};

enum {
    CALLS_COLUMN = 1,
    TOTAL_COLUMN = 2,
    SELF_COLUMN = 3,
    LONGEST_COLUMN = 6
};

static void start(void *state, const struct scene *scene)
{
    (void)scene;
    ((struct spans *)state)->tree.node_limit = STACK_LIMIT;
}

static void opened(void *state, struct call *call, const struct call *parent,
                   const struct event *entry)
{
    struct spans *spans = state;
    *VECTOR_AT(spans->thrown_from, event_thread(entry)->index) = 0;
    spans->lacks_callers |= call_lacks_callers(call);
    call->note =
        call_tree_child(&spans->tree, parent ? parent->note : &spans->tree.root, call->name);
}

static bool is_by_exception(const struct span_totals *totals, const struct tracepoint *exit)
{
    return type_is_exceptional(exit->type) ||
           (totals->is_java_method && exit->id >= FIRST_OLD_THROW_ID &&
            exit->id <= LAST_OLD_THROW_ID);
}

static void closed(void *state, const struct call *call, const struct event *exit)
{
    struct spans *spans = state;
    struct span_totals *totals = VECTOR_AT(spans->totals, call->name_index);
    struct call_node *node = call->note;
    if (!totals->name)
        totals->is_java_method =
            is_java_method(call->entry->component->name, call->entry->definition);
    totals->name = call->name;
    totals->entry = call->entry;
    if (!exit) {
        totals->unfinished++;
        node->unfinished++;
        return;
    }
    call_times_add(&totals->times, call, exit);
    durations_add(&totals->self, (int64_t)fmin(call_self_ns(call, exit), 0x1p62));
    node->self += call_self_ns(call, exit);
    node->calls++;

    size_t *thrown_from = &spans->thrown_from.items[event_thread(exit)->index];
    bool throws = is_by_exception(totals, exit->tracepoint);
    totals->exceptions += throws;
    totals->own_exceptions += throws && *thrown_from <= call->depth;
    *thrown_from = throws ? call->depth : 0;
}

/* Calls that lack an exit are unfinished only if an exit would have shown. */
static unsigned doubts_about_unfinished(const struct span_totals *totals, const struct scene *scene)
{
    if (totals->unfinished == 0)
        return 0;
    return coverage_of_exits(&scene->coverage, scene->calls, totals->entry, NULL, ALL_TIME) &
           DOUBTS_NOT_ALWAYS_ON;
}

/* An exception whose Exit was off leaves its call unfinished. */
static struct cell exceptions_of(const struct span_totals *totals, unsigned doubts)
{
    return totals->exceptions == 0 && doubts ? UNMEASURED : NUMBER(totals->exceptions);
}

/* A JVM's Snap holds whichever of the JVM's own calls came last, which is no news. */
static bool is_news(const struct tracepoint *entry, const struct scene *scene)
{
    const struct process *process = entry->component->process;
    return !scene->has_verdicts || !component_is_of_jvm(entry->component) ||
           process->summary.kind != SEGMENT_SNAP || strcmp(entry->component->name, "mt") == 0;
}

/* Null if no function's call has finished. */
static const struct cell *find_busiest_function(const struct table *table)
{
    const struct cell *busiest = NULL;
    for (size_t i = 0; i < row_count(table); i++) {
        const struct cell *row = row_at(table, i);
        if (traces_functions(row->source->component) && row[CALLS_COLUMN].number > 0 &&
            (!busiest || row[SELF_COLUMN].number > busiest[SELF_COLUMN].number))
            busiest = row;
    }
    return busiest;
}

static const char *time_in_calls(struct section *section, const struct cell *row, size_t column)
{
    double calls = row[CALLS_COLUMN].number;
    return sentence(section, "%s in %s call%s", spelled(section, UNIT_DURATION, row[column].number),
                    spelled(section, UNIT_COUNT, calls), calls == 1 ? "" : "s");
}

static void add_time_finding(const struct table *table, const struct scene *scene)
{
    struct section *section = table->section;
    /* Most of the wait probe's time is idle, and the report on waits tells the rest apart. */
    const struct cell *top = NULL;
    for (size_t i = 0; !top && i < row_count(table); i++)
        top = is_of_wait_probe(row_at(table, i)->source) ? NULL : row_at(table, i);
    if (!top || top[CALLS_COLUMN].number == 0 || !is_news(top->source, scene))
        return;
    /* By total time, the outermost function always leads. */
    if (traces_functions(top->source->component)) {
        const struct cell *busiest = find_busiest_function(table);
        add_finding(section, REMARK, "%s is the function with the most self time: %s.",
                    busiest->text, time_in_calls(section, busiest, SELF_COLUMN));
        return;
    }
    add_finding(section, REMARK, "%s%s took the most time: %s, the longest %s.",
                top == row_at(table, 0) ? "" : "Leaving out waits, ", top->text,
                time_in_calls(section, top, TOTAL_COLUMN),
                spelled(section, UNIT_DURATION, top[LONGEST_COLUMN].number));
}

static void add_calls(const struct spans *spans, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"name", "Call", UNIT_TEXT},
                                            CALL_TIME_COLUMNS,
                                            {"unfinished", "Unfinished", UNIT_COUNT},
                                            {"exceptions", "Exceptions", UNIT_COUNT},
                                            {0}};
    struct table *table = add_table(section, "spans", "Calls by total time", columns);
    uint64_t unknown = 0;
    unsigned all_doubts = 0;
    for (size_t i = 0; i < spans->totals.count; i++) {
        const struct span_totals *totals = &spans->totals.items[i];
        if (!totals->name)
            continue;
        unsigned doubts = doubts_about_unfinished(totals, scene);
        struct cell row[CALL_TIME_COLUMN_COUNT + 3] = {TEXT_FROM(totals->name, totals->entry)};
        fill_call_times(row + 1, &totals->times);
        row[CALL_TIME_COLUMN_COUNT + 1] = doubts ? UNMEASURED : NUMBER(totals->unfinished);
        row[CALL_TIME_COLUMN_COUNT + 2] = exceptions_of(totals, doubts);
        add_row(table, row);
        unknown += doubts ? totals->unfinished : 0;
        all_doubts |= doubts;
    }
    if (unknown > 0)
        add_note(section,
                 "Calls without an exit (%s) may still have returned, since some exits could not "
                 "show: %s. Record with: maximal=all{entry;exit}",
                 spelled(section, UNIT_COUNT, (double)unknown),
                 spelled_doubts(section, all_doubts));
    sort_rows(table, TOTAL_COLUMN);
    add_time_finding(table, scene);
}

static void note_missing_names(const struct spans *spans, struct section *section)
{
    bool lacks_methods = false;
    bool lacks_definitions = false;
    for (size_t i = 0; i < spans->totals.count; i++) {
        const struct span_totals *totals = &spans->totals.items[i];
        if (totals->name && totals->is_java_method)
            lacks_methods |= !strchr(totals->name, '(');
        else if (totals->name)
            lacks_definitions |= totals->entry->component->module->is_known;
    }
    if (lacks_methods)
        add_note(section, "Some Java methods were traced without their names (minimal trace). "
                          "Record with: methods={PATTERN},maximal=mt");
    if (lacks_definitions)
        add_note(section, "Without the JVM's .dat files only a few of its own calls are seen, and "
                          "their self time includes the rest. Name the files with --defs.");
}

static bool has_java_methods(const struct spans *spans)
{
    for (size_t i = 0; i < spans->totals.count; i++) {
        if (spans->totals.items[i].is_java_method)
            return true;
    }
    return false;
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct spans *spans = state;
    for (size_t i = 0; i < scene->model->threads.count; i++) {
        size_t count;
        const struct call *open =
            calls_still_open(scene->calls, scene->model->threads.items[i], &count);
        while (count > 0)
            closed(spans, &open[--count], NULL);
    }
    section->has_data = spans->totals.count > 0;
    if (!section->has_data)
        add_note(section, "The trace has no Entry events. Record with: maximal=all{entry;exit}");
    call_tree_finish(&spans->tree);
    add_calls(spans, scene, section);
    note_missing_names(spans, section);
    if (spans->lacks_callers)
        add_note(section, "Some functions were called from others whose Entry is not here. The "
                          "call tree and SQL's spans.depth start at the outermost call that is.");
    /* Whoever traces methods has chosen them, and wants to see the quick ones too. */
    add_tree_table(&spans->tree, has_java_methods(spans), section);
    section->flame = &spans->tree;
    section->flame_unit = UNIT_DURATION;
}

static void release(void *state)
{
    struct spans *spans = state;
    for (size_t i = 0; i < spans->totals.count; i++) {
        call_times_free(&spans->totals.items[i].times);
        durations_free(&spans->totals.items[i].self);
    }
    free(spans->thrown_from.items);
    free(spans->totals.items);
    call_tree_free(&spans->tree);
}

const struct report spans_report = {.name = "spans",
                                    .title = "Spans",
                                    .state_size = sizeof(struct spans),
                                    .start = start,
                                    .opened = opened,
                                    .closed = closed,
                                    .finish = finish,
                                    .release = release};
