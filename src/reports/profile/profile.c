/* Which methods or functions are hot. */
#include "analysis/images.h"
#include "analysis/samples.h"
#include "reports/common/report.h"

#include <stdio.h>

#define JVM_OPTION "maximal={j9jit.39-41,j9vm.333},output=FILE"

struct heat {
    double self;
    double total;
    const char *caller; /* the one with the most of its samples */
    double caller_total;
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
    struct name_table by_caller = {.record_size = sizeof(double)};
    for (const struct call_node *node = tree->root.first_child; node;
         node = call_tree_next(node, true)) {
        struct heat *heat = name_table_find(heats, slice_of(node->key.name))->record;
        heat->self += node->self;
        if (is_recursive(node))
            continue;
        heat->total += node->total;
        const char *const pair[] = {node->key.parent->key.name, node->key.name};
        double *total = name_table_find(&by_caller, BYTES_OF(pair))->record;
        *total += node->total;
        if (*total > heat->caller_total) {
            heat->caller = pair[0];
            heat->caller_total = *total;
        }
    }
    name_table_free(&by_caller);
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

static void add_totals(const struct samples *samples, struct section *section)
{
    static const struct column columns[] = {{"samples", "Samples", UNIT_COUNT},
                                            {"threads", "Threads", UNIT_COUNT},
                                            {"deepest", "Deepest stack", UNIT_COUNT},
                                            {"unnamed_methods", "Unnamed methods", UNIT_COUNT},
                                            {"unnamed_samples", "Their own samples", UNIT_COUNT},
                                            {0}};
    const struct sampled_methods *methods = &samples->methods;
    bool has_methods = methods->frames > 0;
    ADD_ROW(add_record(section, "totals", columns), NUMBER(samples->count),
            NUMBER(samples->thread_count), NUMBER(samples->deepest),
            has_methods ? NUMBER(methods->unnamed_methods) : UNMEASURED,
            has_methods ? NUMBER(methods->unnamed.innermost) : UNMEASURED);
}

static const struct table *add_hottest(const struct samples *samples, struct section *section)
{
    static const struct column columns[] = {
        {"name", "Function", UNIT_TEXT},           {"samples", "Own samples", UNIT_COUNT},
        {"self_share", "Own", UNIT_PERCENT},       {"total_share", "With callees", UNIT_PERCENT},
        {"caller", "Mostly called by", UNIT_TEXT}, {0}};
    struct name_table heats = {.record_size = sizeof(struct heat)};
    gather(&samples->tree, &heats);
    struct table *table = add_table(section, "hot", "Hottest", columns);
    for (size_t i = 0; i < heats.all.count; i++) {
        const struct heat *heat = heats.all.items[i]->record;
        ADD_ROW(table, TEXT(heats.all.items[i]->text), NUMBER(heat->self),
                NUMBER(100 * heat->self / (double)samples->count),
                NUMBER(100 * heat->total / (double)samples->count), TEXT(heat->caller));
    }
    name_table_free(&heats);
    sort_rows(table, 1);
    return table;
}

/* Null if there is none. Our own code is no finding about the program. */
static const struct cell *find_hottest(const struct table *hottest, bool needs_name)
{
    for (size_t i = 0; i < row_count(hottest) && row_at(hottest, i)[1].number > 0; i++) {
        const struct cell *row = row_at(hottest, i);
        if (strcmp(row->text, OWN_CODE_NAME) != 0 &&
            !(needs_name && slice_starts_with(slice_of(row->text), "0x")))
            return row;
    }
    return NULL;
}

static void add_findings(const struct table *hottest, uint64_t samples, struct section *section)
{
    const struct cell *top = find_hottest(hottest, false);
    const struct cell *named = find_hottest(hottest, true);
    if (top)
        add_finding(section, NOTABLE + 8, "%s is the hottest%s, with %.1f%% of %s samples.",
                    top[0].text, top == row_at(hottest, 0) ? "" : " apart from tdftrace",
                    top[2].number, spelled(section, UNIT_COUNT, (double)samples));
    if (named && named != top)
        add_finding(section, NOTABLE + 7, "The hottest with a name is %s, with %.1f%%.",
                    named[0].text, named[2].number);
}

/* A program of OMR's writes .trc files too, but its methods come through omrti. */
static bool has_jvm(const struct model *model)
{
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        if (process_component(process, "j9jit") || process_component(process, "j9vm") ||
            slice_starts_with(slice_of(process_property(process, "runtime")), "JRE"))
            return true;
    }
    return model->javacores.count + model->gc_logs.count > 0;
}

static void note_unnamed(const struct samples *samples, const struct model *model,
                         struct section *section)
{
    const struct sampled_methods *methods = &samples->methods;
    if (methods->unnamed_methods == 0)
        return;
    add_note(
        section,
        "Methods with no name (%s) are shown by address. They are %s of the %s frames, and the "
        "innermost of %s of the %s samples. To name them, record from start-up with: %s",
        spelled(section, UNIT_COUNT, (double)methods->unnamed_methods),
        spelled(section, UNIT_COUNT, (double)methods->unnamed.frames),
        spelled(section, UNIT_COUNT, (double)methods->frames),
        spelled(section, UNIT_COUNT, (double)methods->unnamed.innermost),
        spelled(section, UNIT_COUNT, (double)samples->count),
        has_jvm(model) ? JVM_OPTION : "maximal=omrti,output=FILE");
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct samples *samples = state;
    samples_finish(samples);
    if (samples->count == 0) {
        section->has_data = samples->unsampled.all.count > 0;
        add_unsampled(samples, scene->model, section);
        if (!section->has_data && has_jvm(scene->model))
            add_note(section,
                     "The files have no samples. A JVM takes them only while its JIT is on. Send a "
                     "Health Center recording (.hcd), or record from start-up with: " JVM_OPTION);
        return;
    }
    add_totals(samples, section);
    add_findings(add_hottest(samples, section), samples->count, section);
    add_unsampled(samples, scene->model, section);
    note_unnamed(samples, scene->model, section);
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
    .option = "maximal=omrti,output=FILE (or tdftrace run --probe cpu; for a JVM, " JVM_OPTION ")",
    .state_size = sizeof(struct samples),
    .feed = feed,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
