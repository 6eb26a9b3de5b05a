/* Time between each Entry and its Exit. */
#include "reports/common/call_times.h"
#include "reports/common/report.h"

struct span_totals {
    const char *name; /* null if no call had this index */
    const struct tracepoint *entry;
    struct call_times times;
    uint64_t unfinished;
};

struct spans {
    struct call_tree tree;
    VECTOR(struct span_totals) totals; /* by the index of their name */
};

static void opened(void *state, struct call *call, const struct call *parent,
                   const struct event *entry)
{
    (void)entry;
    struct spans *spans = state;
    call->note =
        call_tree_child(&spans->tree, parent ? parent->note : &spans->tree.root, call->name);
}

static void closed(void *state, const struct call *call, const struct event *exit)
{
    struct spans *spans = state;
    struct span_totals *totals = VECTOR_AT(spans->totals, call->name_index);
    totals->name = call->name;
    totals->entry = call->entry;
    if (!exit) {
        totals->unfinished++;
        return;
    }
    struct call_node *node = call->note;
    call_times_add(&totals->times, call, exit);
    node->self += call_self_ns(call, exit);
    node->calls++;
}

/* Calls that lack an exit are unfinished only if an exit would have shown. */
static unsigned doubts_about_unfinished(const struct span_totals *totals, const struct scene *scene)
{
    if (totals->unfinished == 0)
        return 0;
    return coverage_of_exits(&scene->coverage, scene->calls, totals->entry, NULL, ALL_TIME) &
           DOUBTS_NOT_ALWAYS_ON;
}

static void add_calls(const struct spans *spans, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"name", "Call", UNIT_TEXT},
                                            CALL_TIME_COLUMNS,
                                            {"unfinished", "Unfinished", UNIT_COUNT},
                                            {0}};
    struct table *table = add_table(section, "spans", "Calls by total time", columns);
    uint64_t unknown = 0;
    unsigned all_doubts = 0;
    for (size_t i = 0; i < spans->totals.count; i++) {
        const struct span_totals *totals = &spans->totals.items[i];
        if (!totals->name)
            continue;
        unsigned doubts = doubts_about_unfinished(totals, scene);
        struct cell row[CALL_TIME_COLUMN_COUNT + 2] = {TEXT_FROM(totals->name, totals->entry)};
        fill_call_times(row + 1, &totals->times);
        row[CALL_TIME_COLUMN_COUNT + 1] = doubts ? UNMEASURED : NUMBER(totals->unfinished);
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
    sort_rows(table, 2);
    const struct cell *top = row_count(table) ? row_at(table, 0) : NULL;
    if (top && top[1].number > 0)
        add_finding(section, REMARK, "%s took the most time: %s in %s call%s, the longest %s.",
                    top[0].text, spelled(section, UNIT_DURATION, top[2].number),
                    spelled(section, UNIT_COUNT, top[1].number), top[1].number == 1 ? "" : "s",
                    spelled(section, UNIT_DURATION, top[6].number));
}

static void add_tree(const struct call_tree *tree, struct section *section)
{
    static const struct column columns[] = {{"name", "Call", UNIT_TEXT},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"total", "Total", UNIT_DURATION},
                                            {"self", "Self", UNIT_DURATION},
                                            {0}};
    struct table *table =
        add_table(section, "tree", "Call tree, without branches under 0.5% of the time", columns);
    struct sink name = sink_growing();
    for (const struct call_node *node = tree->root.first_child; node;) {
        bool is_shown = node->total > 0 && node->total >= tree->root.total / 200;
        sink_rewind(&name, 0);
        sink_repeat(&name, ' ', 2 * (node->depth - 1));
        sink_text(&name, node->key.name);
        if (is_shown)
            ADD_ROW(table, TEXT(sink_string(&name)), NUMBER(node->calls), NUMBER(node->total),
                    NUMBER(node->self));
        node = call_tree_next(node, is_shown);
    }
    sink_free(&name);
    if (tree->is_cut)
        add_note(section,
                 "The call tree is cut at a depth of %s, and lists the rest under \"(deeper "
                 "calls)\". The table of calls is whole.",
                 spelled(section, UNIT_COUNT, CALL_TREE_DEPTH_LIMIT));
    table->is_detail = true;
    table->shown_rows = 20;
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
    add_tree(&spans->tree, section);
    section->flame = &spans->tree;
    section->flame_unit = UNIT_DURATION;
}

static void release(void *state)
{
    struct spans *spans = state;
    for (size_t i = 0; i < spans->totals.count; i++)
        call_times_free(&spans->totals.items[i].times);
    free(spans->totals.items);
    call_tree_free(&spans->tree);
}

const struct report spans_report = {.name = "spans",
                                    .title = "Spans",
                                    .state_size = sizeof(struct spans),
                                    .opened = opened,
                                    .closed = closed,
                                    .finish = finish,
                                    .release = release};
