/* Which methods or functions are hot. */
#include "analysis/images.h"
#include "analysis/samples.h"
#include "reports/common/report.h"

#include <stdio.h>

struct heat {
    double self;
    double total;
    const struct call_node *caller; /* the one with the most of its own samples */
};

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    samples_feed(state, event, role, arguments);
}

static void note_loss(void *state, const struct event *loss)
{
    samples_note_loss(state, loss);
}

static bool is_recursive(const struct call_node *node)
{
    for (const struct call_node *above = node->key.parent; above; above = above->key.parent) {
        if (above->key.name == node->key.name)
            return true;
    }
    return false;
}

static void gather(const struct call_tree *tree, struct name_table *heats)
{
    for (const struct call_node *node = tree->root.first_child; node;
         node = call_tree_next(node, true)) {
        struct heat *heat = name_table_find(heats, slice_of(node->key.name))->record;
        heat->self += node->self;
        heat->total += is_recursive(node) ? 0 : node->total;
        if (!heat->caller || node->total > heat->caller->total)
            heat->caller = node;
    }
}

static void add_unsampled(const struct samples *samples, const struct model *model,
                          struct section *section)
{
    static const struct column columns[] = {{"reason", "Reason", UNIT_TEXT},
                                            {"thread", "Thread", UNIT_TEXT},
                                            {"cpu", "CPU time", UNIT_DURATION},
                                            {0}};
    const struct name_table *times = &samples->unsampled;
    const struct process **earlier = find_earlier_images(model);
    struct table *table = NULL;
    double total_ns = 0;
    for (size_t i = 0; i < times->all.count; i++) {
        const struct unsampled_time *time = times->all.items[i]->record;
        double ns = samples_unaccounted_ns(samples, time, earlier[time->key.process->index]);
        if (ns == 0)
            continue;
        if (!table)
            table = add_table(section, "unsampled", "Not sampled", columns);
        char thread[24];
        snprintf(thread, sizeof thread, "%ju", (uintmax_t)time->key.thread_id);
        ADD_ROW(table, TEXT(time->key.reason), TEXT(time->key.thread_id ? thread : NULL),
                NUMBER(ns));
        total_ns += ns;
    }
    free(earlier);
    if (!table)
        return;
    sort_rows(table, 2);
    add_note(section, "%s of CPU time was not sampled, and is in no share. The largest part: %s.",
             spelled(section, UNIT_DURATION, total_ns), row_at(table, 0)[0].text);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    static const struct column totals[] = {{"samples", "Samples", UNIT_COUNT}, {0}};
    static const struct column columns[] = {
        {"name", "Function", UNIT_TEXT},           {"samples", "Own samples", UNIT_COUNT},
        {"self_share", "Own", UNIT_PERCENT},       {"total_share", "With callees", UNIT_PERCENT},
        {"caller", "Mostly called by", UNIT_TEXT}, {0}};
    struct samples *samples = state;
    samples_finish(samples);
    if (samples->count == 0) {
        section->has_data = samples->unsampled.all.count > 0;
        add_unsampled(samples, scene->model, section);
        return;
    }
    ADD_ROW(add_record(section, "totals", totals), NUMBER(samples->count));
    struct name_table heats = {.record_size = sizeof(struct heat)};
    gather(&samples->tree, &heats);
    struct table *table = add_table(section, "hot", "Hottest", columns);
    for (size_t i = 0; i < heats.all.count; i++) {
        const struct heat *heat = heats.all.items[i]->record;
        ADD_ROW(table, TEXT(heats.all.items[i]->text), NUMBER(heat->self),
                NUMBER(100 * heat->self / (double)samples->count),
                NUMBER(100 * heat->total / (double)samples->count),
                TEXT(heat->caller->key.parent->key.name));
    }
    name_table_free(&heats);
    sort_rows(table, 1);
    add_finding(section, NOTABLE + 8, "%s is the hottest, with %.1f%% of %s samples.",
                row_at(table, 0)[0].text, row_at(table, 0)[2].number,
                spelled(section, UNIT_COUNT, (double)samples->count));
    add_unsampled(samples, scene->model, section);
    if (samples->strays > 0)
        add_note(section, "%s frames had lost the start of their sample, and are left out.",
                 spelled(section, UNIT_COUNT, (double)samples->strays));
    section->flame = &samples->tree;
    section->flame_unit = UNIT_COUNT;
}

static void release(void *state)
{
    samples_free(state);
}

const struct report profile_report = {
    .name = "profile",
    .title = "Profile",
    .watches = sample_watches,
    .option = "maximal=omrti,output=FILE (or tdftrace run --probe cpu)",
    .state_size = sizeof(struct samples),
    .feed = feed,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
