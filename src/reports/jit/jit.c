/* What the JIT compiled, how long that took, and what failed. */
#include "reports/common/report.h"
#include "reports/jit/compilations.h"
#include "reports/jit/troubles.h"

#include <stdio.h>

#define OPTION "maximal=j9jit{level1},output=FILE"

enum role {
    /* The roles before these are those of enum jit_trouble. */
    BEGINS = JIT_TROUBLE_COUNT,
    COMPILED,
    COMPILED_OLD,
    COMPILED_OLDEST,
    AOT_LOADED,
    FAILED
};

enum {
    COMPILED_ID = 44,
    AOT_LOADED_ID = 45,
    FAILED_ID = 5
};

static const struct watch watches[] = {
    {"j9jit", 44, COMPILED, "sssnnnnnnnn"},
    {"j9jit", 18, COMPILED_OLD, "sssnnnnnnnsnnnn"},
    {"j9jit", 3, COMPILED_OLDEST, "sssnnnnnnn"},
    {"j9jit", 45, AOT_LOADED, "snnnnnn"},
    {"j9jit", 2, BEGINS, "ss"},
    {"j9jit", 5, FAILED, "sn"},
    {"j9jit", 1, JIT_CODE_CACHE_FULL, ""},
    {"j9jit", 28, JIT_DATA_CACHE_FULL, ""},
    {"j9jit", 4, JIT_NO_SCRATCH_MEMORY, ""},
    {"j9jit", 11, JIT_SURVIVED_CRASH, "s"},
    {"j9jit", 12, JIT_FATAL_CRASH, "s"},
    {"j9jit", 20, JIT_CODE_OUTDATED, ""},
    {"j9jit", 22, JIT_AOT_UNUSABLE, ""},
    {"j9jit", 23, JIT_MANY_FAILURES, ""},
    {"j9jit", 93, JIT_CODE_UNLOADED, ""},
    {0},
};

struct jit {
    struct compilations compilations;
    struct jit_troubles troubles;
    bool has_snap;
    bool has_old_events; /* of a JVM that has no tracepoint for AOT loads */
};

static int64_t ns_of(const struct value *microseconds)
{
    return (int64_t)(uint32_t)microseconds->bits * 1000;
}

static struct compilation read_compilation(enum role role, const struct value *values)
{
    if (role == AOT_LOADED)
        return (struct compilation){.method = values[0].text,
                                    .level = {AOT_LOAD_LEVEL},
                                    .ns = ns_of(&values[5]),
                                    .is_aot_load = true,
                                    .key = values[6].bits};
    struct compilation compilation = {.method = values[2].text,
                                      .ns = ns_of(&values[role == COMPILED ? 7 : 9])};
    snprintf(compilation.level.text, sizeof compilation.level.text, "%.*s%.*s",
             SLICE_ARGS(values[0].text), SLICE_ARGS(values[1].text));
    if (role == COMPILED)
        compilation.reason = (char)values[10].bits;
    if (role == COMPILED_OLD)
        compilation.key = values[14].bits;
    return compilation;
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    struct jit *jit = state;
    const struct value *values = arguments->values;
    jit->has_snap |= event_process(event)->summary.kind == SEGMENT_SNAP;
    jit->has_old_events |= role == COMPILED_OLD || role == COMPILED_OLDEST;
    if (role < JIT_TROUBLE_COUNT) {
        count_jit_trouble(&jit->troubles, (enum jit_trouble)role, event, arguments);
    } else if (role == BEGINS) {
        compilation_begins(&jit->compilations, event, values[1].text);
    } else if (role == FAILED) {
        compilation_fails(&jit->compilations, event, values[0].text, (int32_t)values[1].bits);
    } else {
        struct compilation compilation = read_compilation((enum role)role, values);
        compilation_ends(&jit->compilations, event, &compilation);
    }
}

static void note_loss(void *state, const struct event *loss)
{
    compilations_note_loss(&((struct jit *)state)->compilations, loss);
}

static bool was_traced(const struct scene *scene, size_t id)
{
    return !(coverage_of_tracepoint(&scene->coverage, "j9jit", id) &
             (DOUBTS_NEVER_ON | DOUBT_NO_ARGUMENTS));
}

static void add_totals(const struct jit *jit, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"compilations", "Compilations", UNIT_COUNT},
                                            {"total", "Time", UNIT_DURATION},
                                            {"recompilations", "Recompilations", UNIT_COUNT},
                                            {"aot_loads", "AOT loads", UNIT_COUNT},
                                            {"failures", "Attempts given up", UNIT_COUNT},
                                            {"retried", "Of those, retried", UNIT_COUNT},
                                            {0}};
    const struct compilations *all = &jit->compilations;
    bool knows_ends = all->count > 0 || was_traced(scene, COMPILED_ID);
    bool knows_loads =
        all->aot_loads > 0 || (!jit->has_old_events && was_traced(scene, AOT_LOADED_ID));
    bool knows_failures = all->failures > 0 || was_traced(scene, FAILED_ID);
    ADD_ROW(add_record(section, "totals", columns), knows_ends ? NUMBER(all->count) : UNMEASURED,
            knows_ends ? NUMBER(all->ns) : UNMEASURED,
            knows_ends ? NUMBER(all->recompilations) : UNMEASURED,
            knows_loads ? NUMBER(all->aot_loads) : UNMEASURED,
            knows_failures ? NUMBER(all->failures) : UNMEASURED,
            knows_ends && all->failures > 0 ? NUMBER(all->retried) : UNMEASURED);
    if (!knows_ends || !knows_failures || (!knows_loads && !jit->has_old_events))
        add_note(section, "Some of the JIT's tracepoints were off, so their figures are left out. "
                          "Record with: " OPTION);
    if (all->failures > 0 && all->retried == all->failures)
        add_note(section,
                 "The JIT often gives up an attempt and tries again at once, which is no fault.");
}

static void add_levels(const struct compilations *all, struct section *section)
{
    static const struct column columns[] = {
        {"level", "Level", UNIT_TEXT},     {"count", "Count", UNIT_COUNT},
        {"total", "Total", UNIT_DURATION}, {"p50", "p50", UNIT_DURATION},
        {"max", "Max", UNIT_DURATION},     {0}};
    struct table *table = add_table(section, "levels", "By level", columns);
    const struct group *level;
    for (size_t i = 0; (level = group_at(&all->by_level, i)); i++)
        ADD_ROW(table, TEXT(level->parts[0]), NUMBER(level->count), NUMBER(level->durations.total),
                NUMBER(durations_percentile(&level->durations, 0.5)),
                NUMBER(level->durations.longest));
    sort_rows(table, 2);
}

/* Null for the rarer letters. */
static const char *meaning_of(char reason)
{
    switch (reason) {
    case 'C':
        return "an upgrade of cheaply compiled code";
    case 'G':
        return "its count of calls was reached";
    case 'I':
        return "its code was invalidated";
    case 'T':
        return "samples showed it to be hot";
    case 'Z':
        return "its counter ran out";
    default:
        return NULL;
    }
}

static void add_reasons(const struct compilations *all, struct section *section)
{
    static const struct column columns[] = {{"reason", "Reason", UNIT_TEXT},
                                            {"count", "Count", UNIT_COUNT},
                                            {"total", "Total", UNIT_DURATION},
                                            {"meaning", "Meaning", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "recompilations", "Recompilations", columns);
    const struct group *reason;
    for (size_t i = 0; (reason = group_at(&all->by_reason, i)); i++) {
        const char *letter = reason->parts[0];
        ADD_ROW(table, TEXT(*letter ? letter : NULL), NUMBER(reason->count),
                NUMBER(reason->durations.total), TEXT(meaning_of(*letter)));
    }
    sort_rows(table, 1);
    table->is_detail = true;
}

static void add_methods(const struct compilations *all, struct section *section)
{
    static const struct column columns[] = {{"total", "Total", UNIT_DURATION},
                                            {"count", "Count", UNIT_COUNT},
                                            {"recompilations", "Recompiled", UNIT_COUNT},
                                            {"level", "Last level", UNIT_TEXT},
                                            {"method", "Method", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "methods", "Methods by time to compile", columns);
    for (size_t i = 0; i < all->methods.all.count; i++) {
        const struct name *name = all->methods.all.items[i];
        const struct compiled_method *method = name->record;
        if (method->compilations > 0)
            ADD_ROW(table, NUMBER(method->ns), NUMBER(method->compilations),
                    NUMBER(method->recompilations), TEXT(method->last_level), TEXT(name->text));
    }
    sort_rows(table, 0);
    table->is_detail = true;
}

static void add_failures(const struct compilations *all, struct section *section)
{
    static const struct column columns[] = {{"count", "Count", UNIT_COUNT},
                                            {"not_retried", "Not retried", UNIT_COUNT},
                                            {"code", "Last code", UNIT_COUNT},
                                            {"method", "Method", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "failures", "Attempts given up", columns);
    for (size_t i = 0; i < all->methods.all.count; i++) {
        const struct name *name = all->methods.all.items[i];
        const struct compiled_method *method = name->record;
        if (method->failures > 0)
            ADD_ROW(table, NUMBER(method->failures), NUMBER(method->failures - method->retried),
                    NUMBER(method->last_failure_code), TEXT(name->text));
    }
    sort_rows(table, 1);
    /* A failure that is retried is everyday. */
    table->is_detail = all->retried == all->failures;
    if (!table->is_detail)
        add_finding(section, REMARK + 5,
                    "Failed compilations with no retry at once in the trace: %s, most often of %s.",
                    spelled(section, UNIT_COUNT, (double)(all->failures - all->retried)),
                    row_at(table, 0)[3].text);
}

static void add_unfinished(const struct jit *jit, const struct scene *scene,
                           struct section *section)
{
    static const struct column columns[] = {{"begun", "Begun", UNIT_TIME},
                                            {"thread", "Thread", UNIT_TEXT},
                                            {"method", "Method", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "unfinished", "With no end in the trace", columns);
    bool would_show_ends = jit->compilations.count > 0 || was_traced(scene, COMPILED_ID);
    for (size_t i = 0; would_show_ends && i < jit->compilations.threads.count; i++) {
        const struct compiler_thread *thread = &jit->compilations.threads.items[i];
        if (thread->begun)
            ADD_ROW(table, TIME(thread->begun_ns), TEXT(thread_title(section, thread->writer)),
                    TEXT(thread->begun->text));
    }
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    const struct jit *jit = state;
    if (section->has_data)
        add_totals(jit, scene, section);
    add_jit_troubles(&jit->troubles, section);
    add_levels(&jit->compilations, section);
    add_reasons(&jit->compilations, section);
    add_methods(&jit->compilations, section);
    add_failures(&jit->compilations, section);
    add_unfinished(jit, scene, section);
    if (jit->has_snap)
        add_note(section,
                 "A Snap has only the last few compilations of each compiler thread, so earlier "
                 "failures or a full cache would not show. For all, record with: " OPTION);
}

static void release(void *state)
{
    compilations_free(&((struct jit *)state)->compilations);
}

const struct report jit_report = {
    .name = "jit",
    .title = "Compilations",
    .watches = watches,
    .option = OPTION,
    .state_size = sizeof(struct jit),
    .feed = feed,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
