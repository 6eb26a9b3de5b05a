#include "reports/memory/live_stacks.h"

#include "reports/memory/stack_groups.h"
#include "reports/memory/trends.h"

enum {
    SHOWN_STACKS = 3
};

static struct table *add_stack_table(struct section *section, const char *key, const char *title,
                                     const struct column *columns)
{
    struct table *table = add_table(section, key, title, columns);
    table->shown_rows = SHOWN_STACKS;
    table->is_detail = true;
    return table;
}

static void add_stacks(const struct heap_blocks *heap, enum free_record frees,
                       struct section *section)
{
    static const struct column columns[] = {{"blocks", "Blocks", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {"frames", "Stack", UNIT_FRAMES},
                                            {0}};
    struct table *table = add_stack_table(
        section, "stacks",
        frees == FREES_ALL ? "Still live, by stack" : "With no free in the trace, by stack",
        columns);
    stack_groups groups = group_tallies(heap, BY_FUNCTIONS, section);
    for (size_t i = 0; i < groups.count; i++) {
        const struct stack_group *group = &groups.items[i];
        if (group->sum.blocks > 0)
            ADD_ROW(table, NUMBER(group->sum.blocks), NUMBER(group->sum.bytes),
                    FRAMES(group->frames));
    }
    sort_rows(table, 1);
    free(groups.items);
}

static int64_t later_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* By process. The caller frees them. */
static struct heap_times *find_heap_times(const struct heap_blocks *heap, const struct scene *scene,
                                          const int64_t *last_allocations)
{
    struct heap_times *all_times = allocate(scene->model->processes.count + 1, sizeof *all_times);
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        all_times[i] =
            (struct heap_times){INT64_MAX, last_allocations[i], covered_until_ns(scene, process)};
    }
    for (size_t i = 0; i < heap->tallies.count; i++) {
        const struct heap_row *row = &heap->tallies.items[i]->row;
        struct heap_times *times = &all_times[heap->tallies.items[i]->process->index];
        if (row->steps == 0)
            continue;
        if (row->first_step_ns < times->first_allocation_ns)
            times->first_allocation_ns = row->first_step_ns;
        times->last_allocation_ns = later_of(times->last_allocation_ns, row->last_step_ns);
        times->end_ns = later_of(times->end_ns, row->last_step_ns);
    }
    return all_times;
}

/* Gives their bytes. */
static double add_trend_rows(struct table *table, const stack_groups *groups,
                             const struct heap_times *all_times, const struct judged_trend *trends,
                             enum trend trend)
{
    size_t first = row_count(table);
    double bytes = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const struct stack_group *group = &groups->items[i];
        const struct heap_row *sum = &group->sum;
        const struct heap_times *times = &all_times[group->process->index];
        if (sum->bytes == 0 || sum->steps == 0 || sum->is_kept || trends[i].trend != trend)
            continue;
        ADD_ROW(table, TEXT(trend_name(trend)), NUMBER(sum->blocks), NUMBER(sum->bytes),
                NUMBER(elapsed_ns(times->first_allocation_ns, trends[i].from_ns)),
                NUMBER(elapsed_ns(times->first_allocation_ns, trends[i].until_ns)),
                TEXT(group->site), FRAMES(group->frames));
        bytes += (double)sum->bytes;
    }
    sort_rows_from(table, first, 2);
    return bytes;
}

static void add_trends(const stack_groups *groups, const struct heap_times *all_times,
                       struct section *section)
{
    static const struct column columns[] = {
        {"trend", "Trend", UNIT_TEXT},          {"blocks", "Blocks", UNIT_COUNT},
        {"bytes", "Bytes", UNIT_BYTES},         {"rose_from", "Rose from", UNIT_DURATION},
        {"rose_until", "Until", UNIT_DURATION}, {"site", "Call site", UNIT_TEXT},
        {"frames", "Stack", UNIT_FRAMES},       {0}};
    struct table *table =
        add_stack_table(section, "trends", "Growth and set-up, by stack", columns);
    struct judged_trend *trends = find_trends(groups, all_times);
    double bytes[TREND_COUNT];
    for (enum trend trend = 0; trend < TREND_COUNT; trend++)
        bytes[trend] = add_trend_rows(table, groups, all_times, trends, trend);
    free(trends);
    if (bytes[TREND_GROWING] == 0)
        return;
    const struct cell *top = row_at(table, 0);
    add_finding(section, HEAP_GROWTH_IMPORTANCE,
                "Live memory kept growing for %s at %s, where one stack holds %s bytes in %s "
                "block%s. In all %s kept growing, and %s was set up once.",
                spelled(section, UNIT_DURATION, top[4].number - top[3].number), top[5].text,
                spelled(section, UNIT_COUNT, top[2].number),
                spelled(section, UNIT_COUNT, top[1].number), top[1].number == 1 ? "" : "s",
                spelled(section, UNIT_BYTES, bytes[TREND_GROWING]),
                spelled(section, UNIT_BYTES, bytes[TREND_SET_UP]));
}

static void add_peak(const struct heap_blocks *heap, const stack_groups *groups,
                     struct section *section)
{
    static const struct column columns[] = {{"blocks", "Blocks", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {"site", "Call site", UNIT_TEXT},
                                            {"frames", "Stack", UNIT_FRAMES},
                                            {0}};
    struct table *table = add_stack_table(section, "peak", "At the peak, by stack", columns);
    for (size_t i = 0; i < groups->count; i++) {
        const struct stack_group *group = &groups->items[i];
        if (group->sum.blocks_at_peak > 0)
            ADD_ROW(table, NUMBER(group->sum.blocks_at_peak), NUMBER(group->sum.bytes_at_peak),
                    TEXT(group->site), FRAMES(group->frames));
    }
    sort_rows(table, 1);
    /* Otherwise the live blocks say as much. */
    if (row_count(table) > 0 && heap->peak_bytes / 2 > heap->bytes)
        add_finding(section, REMARK + 5, "Of the peak of %s, %s held the most: %s.",
                    spelled(section, UNIT_BYTES, (double)heap->peak_bytes),
                    row_at(table, 0)[2].text,
                    spelled(section, UNIT_BYTES, row_at(table, 0)[1].number));
}

void add_live_stacks(const struct heap_blocks *heap, enum free_record frees,
                     const struct scene *scene, const int64_t *last_allocations,
                     struct section *section)
{
    add_stacks(heap, frees, section);
    /* With frees missing, everything would seem to grow. */
    if (frees != FREES_ALL || heap->tallies.count == 0)
        return;
    stack_groups groups = group_tallies(heap, BY_LINES_AND_PROCESS, section);
    struct heap_times *all_times = find_heap_times(heap, scene, last_allocations);
    add_trends(&groups, all_times, section);
    add_peak(heap, &groups, section);
    free(all_times);
    free(groups.items);
}
