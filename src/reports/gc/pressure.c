#include "reports/gc/pressure.h"

#include "reports/common/groups.h"

#include <stdio.h>

enum {
    EXCESSIVE_ID = 82,
    COMMIT_FAILURE_ID = 506
};

static void add_failures(struct section *section, const gc_incidental_list *incidentals)
{
    static const struct column columns[] = {{"space", "Space", UNIT_TEXT},
                                            {"bytes", "Bytes wanted", UNIT_COUNT},
                                            {"count", "Times", UNIT_COUNT},
                                            {0}};
    struct groups failed = {0};
    for (size_t i = 0; i < incidentals->count; i++) {
        const struct gc_incidental *failure = &incidentals->items[i];
        if (!gc_is_refusal(failure))
            continue;
        char bytes[32];
        snprintf(bytes, sizeof bytes, "%.0f", failure->amount);
        group_add(&failed, failure->name, bytes, NULL, failure->amount);
    }
    struct table *table = add_table(section, "failed_allocations", "Failed allocations", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&failed, i)); i++)
        ADD_ROW(table, TEXT(*group->parts[0] ? group->parts[0] : NULL),
                group->amount > 0 ? NUMBER(group->amount / (double)group->count) : UNMEASURED,
                NUMBER(group->count));
    groups_free(&failed);
    sort_rows(table, 1);
}

static void add_resizes(struct section *section, const gc_incidental_list *incidentals)
{
    static const struct column columns[] = {{"change", "Heap", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"bytes", "By", UNIT_BYTES},
                                            {0}};
    struct table *table = add_table(section, "resizes", "Resizes", columns);
    for (enum gc_happening what = GC_EXPANDED; what <= GC_CONTRACTED; what++) {
        size_t count = 0;
        double bytes = 0;
        for (size_t i = 0; i < incidentals->count; i++) {
            const struct gc_incidental *resize = &incidentals->items[i];
            if (resize->what == what && !resize->is_stray) {
                count++;
                bytes += resize->amount;
            }
        }
        if (count > 0)
            ADD_ROW(table, TEXT(what == GC_EXPANDED ? "expanded" : "contracted"), NUMBER(count),
                    NUMBER(bytes));
    }
}

static void add_troubles(struct section *section, const gc_incidental_list *incidentals)
{
    static const struct column columns[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"name", "Name", UNIT_TEXT},
                                            {0}};
    struct groups troubles = {0};
    for (size_t i = 0; i < incidentals->count; i++) {
        const struct gc_incidental *trouble = &incidentals->items[i];
        if (trouble->what != GC_TROUBLED || trouble->is_stray)
            continue;
        char label[32];
        snprintf(label, sizeof label, "j9mm.%.0f", trouble->amount);
        group_add(&troubles, label, trouble->name, NULL, 0);
    }
    struct table *table = add_table(section, "troubles", "Signs of pressure", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&troubles, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count), TEXT(group->parts[1]));
    groups_free(&troubles);
}

/* These matter whenever they happened. */
static void judge_troubles(struct section *section, const gc_incidental_list *incidentals)
{
    bool was_refused = false;
    bool was_excessive = false;
    for (size_t i = 0; i < incidentals->count; i++) {
        const struct gc_incidental *incidental = &incidentals->items[i];
        double id = incidental->what == GC_TROUBLED ? incidental->amount : NAN;
        was_refused |= id == COMMIT_FAILURE_ID;
        was_excessive |= id == EXCESSIVE_ID || incidental->what == GC_WAS_EXCESSIVE ||
                         incidental->what == GC_GAVE_UP;
    }
    if (was_refused)
        add_finding(section, GRAVE, "The system refused to commit memory for the heap.");
    if (was_excessive)
        add_finding(section, GRAVE,
                    "The JVM found that it was spending too much time collecting (excessive GC).");
}

static void note_periods(struct section *section, const gc_incidental_list *incidentals,
                         bool has_logs)
{
    size_t strays = 0;
    bool has_troubles = false;
    bool is_from_snap = false;
    for (size_t i = 0; i < incidentals->count; i++) {
        const struct gc_incidental *incidental = &incidentals->items[i];
        if (incidental->what != GC_TROUBLED && !gc_is_resize(incidental))
            continue;
        strays += incidental->is_stray;
        has_troubles |= incidental->what == GC_TROUBLED && !incidental->is_stray;
        is_from_snap |= incidental->is_from_snap && !incidental->is_stray;
    }
    if (strays > 0)
        add_note(section,
                 "Resizes and signs of pressure are those of the pauses' period. Thread buffers "
                 "hold %zu from outside it, by chance.",
                 strays);
    if (has_troubles && has_logs)
        add_note(section, "Signs of pressure come from traces alone, which may cover much less "
                          "time than the log.");
    else if (is_from_snap)
        add_note(section, "A Snap has some resizes and signs of pressure only in thread buffers, "
                          "so there may have been more in that time.");
}

void add_pressure_tables(struct section *section, const gc_incidental_list *incidentals,
                         bool has_logs)
{
    add_failures(section, incidentals);
    add_resizes(section, incidentals);
    add_troubles(section, incidentals);
    judge_troubles(section, incidentals);
    note_periods(section, incidentals, has_logs);
}
