#include "reports/waits/java_waits.h"

#include "analysis/dump_names.h"
#include "reports/waits/java_cpu.h"
#include "reports/waits/java_owners.h"
#include "reports/waits/java_phrases.h"
#include "reports/waits/java_symptoms.h"

enum {
    SHOWN_STACKS = 5,
    SHOWN_SYMPTOMS = 4
};

typedef VECTOR(const struct stay *) stay_list;

/* What all the series have. */
struct survey {
    struct section *section;
    struct wait_sites *sites;
    struct table *javacores;
    owner_list owners;
    stay_list stuck;
    stay_list unclear; /* they stayed too, but may be idle */
    bool has_timed_wait;
    bool has_series;
};

static struct table *add_javacore_table(struct section *section)
{
    static const struct column columns[] = {
        {"file", "Javacore", UNIT_TEXT},
        {"after", "After", UNIT_DURATION},
        {"threads", "Java threads", UNIT_COUNT},
        {"running", "Running", UNIT_COUNT},
        {"blocked", "Blocked", UNIT_COUNT},
        {"waiting", "Waiting in a task", UNIT_COUNT},
        {"idle", "Idle", UNIT_COUNT},
        {"unclear", "Unclear", UNIT_COUNT},
        {0},
    };
    return add_table(section, "javacores", "Threads with a Java stack", columns);
}

static void count_threads(struct table *table, const struct java_series *series,
                          const struct java_dump *dump)
{
    size_t busy = 0;
    size_t idle = 0;
    size_t unclear = 0;
    size_t running = 0;
    size_t blocked = 0;
    for (size_t i = 0; i < dump->javacore->threads.count; i++) {
        const struct sighting *sighting = &dump->sightings[i];
        bool is_busy = sighting->purpose == PURPOSE_BUSY;
        busy += is_busy;
        idle += is_idle(sighting->purpose);
        unclear += sighting->purpose == PURPOSE_UNCLEAR;
        running += is_busy && is_executing(sighting->activity);
        blocked += is_busy && is_blocked(sighting->activity);
    }
    ADD_ROW(table, TEXT(name_in_path(dump->file)),
            dump == series->dumps ? UNMEASURED : NUMBER(dump->time_ns),
            NUMBER(busy + idle + unclear), NUMBER(running), NUMBER(blocked),
            NUMBER(busy - running - blocked), NUMBER(idle), NUMBER(unclear));
}

/* A wait that several javacores show counts once, unless the thread ran in between. */
static void count_java_wait(struct survey *survey, const struct sighting *sighting)
{
    const struct stay *stay = sighting->stay;
    if (sighting->purpose != PURPOSE_BUSY || is_executing(sighting->activity) ||
        (is_motionless(stay) && stay->last != sighting))
        return;
    bool is_timed = is_motionless(stay) && stay->cpu.period_ns == stay->length_ns;
    survey->has_timed_wait |= is_timed;
    count_wait(survey->sites, (struct wait){activity_name(sighting->activity.kind),
                                            site_of(survey->section, sighting),
                                            frames_of(survey->section, sighting),
                                            is_timed ? (double)stay->length_ns : NAN, NULL});
}

static void survey_dump(struct survey *survey, const struct java_series *series,
                        const struct java_dump *dump)
{
    count_threads(survey->javacores, series, dump);
    owner_list owners = find_owners(dump);
    for (size_t i = 0; i < owners.count; i++)
        VECTOR_APPEND(survey->owners, owners.items[i]);
    free(owners.items);
    for (size_t i = 0; i < dump->javacore->threads.count; i++) {
        const struct sighting *sighting = &dump->sightings[i];
        count_java_wait(survey, sighting);
        if (sighting->stay->last != sighting || !has_stayed(series, sighting->stay))
            continue;
        if (sighting->purpose == PURPOSE_BUSY)
            VECTOR_APPEND(survey->stuck, sighting->stay);
        if (sighting->purpose == PURPOSE_UNCLEAR)
            VECTOR_APPEND(survey->unclear, sighting->stay);
    }
}

static bool could_show_stays(const struct java_series *series)
{
    for (size_t i = 0; i < series->count; i++) {
        if (!series->dumps[i].javacore->has_all_threads)
            return false;
    }
    return series->count > 1 && series->dumps[series->count - 1].time_ns >= SHORTEST_STAY_NS;
}

static bool adds_nothing(const struct symptom *symptom, const struct symptom *told, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (adds_nothing_to(symptom, &told[i]))
            return true;
    }
    return false;
}

/* Returns whether any of them is more than a remark. */
static bool add_symptom_findings(struct section *section, const struct java_series *series)
{
    symptom_list symptoms = {0};
    for (size_t i = 0; i < series->count; i++)
        find_symptoms(&symptoms, section, series, &series->dumps[i]);
    struct symptom told[SHOWN_SYMPTOMS];
    size_t count = 0;
    for (size_t i = 0; i < symptoms.count && count < SHOWN_SYMPTOMS; i++) {
        if (!adds_nothing(&symptoms.items[i], told, count))
            told[count++] = symptoms.items[i];
    }
    free(symptoms.items);
    /* Findings are shown by importance, which must not undo this order. */
    for (size_t i = count; i-- > 1;) {
        if (told[i - 1].importance < told[i].importance)
            told[i - 1].importance = told[i].importance;
    }
    for (size_t i = 0; i < count; i++)
        add_finding(section, told[i].importance, "%s%s", heading_of(section, series), told[i].text);
    return count > 0 && told[0].importance > REMARK;
}

static void note_calm(struct section *section, const struct java_series *series, size_t unclear)
{
    if (unclear == 0)
        add_note(section, "%sNo busy thread was seen to stay in one place.",
                 heading_of(section, series));
    else
        add_note(section,
                 "%sA hang is not ruled out: %s stayed in a wait that may or may not be for work. "
                 "`tdftrace report waits --all` has the stacks.",
                 heading_of(section, series), unclear == 1 ? "a thread" : "some threads");
}

static void survey_series(struct survey *survey, const struct java_series *series)
{
    size_t stuck_before = survey->stuck.count;
    size_t unclear_before = survey->unclear.count;
    for (size_t i = 0; i < series->count; i++)
        survey_dump(survey, series, &series->dumps[i]);
    bool has_symptom = add_symptom_findings(survey->section, series);
    if (!has_symptom && survey->stuck.count == stuck_before && could_show_stays(series))
        note_calm(survey->section, series, survey->unclear.count - unclear_before);
    survey->has_series |= series->count > 1;
    survey->section->has_data |= series->count > 0;
}

static const char *state_of(const struct owner *owner)
{
    if (owner->sighting)
        return owner->is_in_cycle ? "cycle" : activity_name(owner->sighting->activity.kind);
    return owner->waiter->thread->wait.owner_has_ended ? "ended" : NULL;
}

static const struct stay *stay_of(const struct owner *owner)
{
    return owner->sighting ? owner->sighting->stay : NULL;
}

static int by_stay(const void *left, const void *right)
{
    int order = COMPARE((uintptr_t)stay_of(left), (uintptr_t)stay_of(right));
    return order ? order : by_threads_blocked(left, right);
}

/* An owner that stays in one place is listed once, for the javacore where it blocks the most. */
static void drop_repeated(owner_list *owners)
{
    VECTOR_SORT(*owners, by_stay);
    size_t kept = 0;
    for (size_t i = 0; i < owners->count; i++) {
        const struct stay *stay = stay_of(&owners->items[i]);
        if (kept == 0 || !stay || stay != stay_of(&owners->items[kept - 1]))
            owners->items[kept++] = owners->items[i];
    }
    owners->count = kept;
}

static void add_owner_table(struct survey *survey)
{
    static const struct column columns[] = {
        {"thread", "Owner", UNIT_TEXT},
        {"blocked", "Blocks", UNIT_COUNT},
        {"blocked_directly", "Directly", UNIT_COUNT},
        {"state", "State", UNIT_TEXT},
        {"file", "Javacore", UNIT_TEXT},
        {"lock", "Lock", UNIT_TEXT},
        {"frames", "Stack", UNIT_FRAMES},
        {0},
    };
    struct table *table = add_table(survey->section, "owners", "Owners that block others", columns);
    table->shown_rows = SHOWN_STACKS;
    drop_repeated(&survey->owners);
    VECTOR_SORT(survey->owners, by_threads_blocked);
    for (size_t i = 0; i < survey->owners.count; i++) {
        const struct owner *owner = &survey->owners.items[i];
        ADD_ROW(table, TEXT(owner_name(owner)), NUMBER(owner->blocked),
                NUMBER(owner->blocked_directly), TEXT(state_of(owner)),
                TEXT(name_in_path(owner->waiter->dump->file)),
                TEXT(owner->waiter->thread->wait.object),
                FRAMES(frames_of(survey->section, owner->sighting)));
    }
}

/* Blocked threads come last, since they are the victims of others. */
static int by_interest(const void *left, const void *right)
{
    const struct stay *a = *(const struct stay *const *)left;
    const struct stay *b = *(const struct stay *const *)right;
    int order = COMPARE(is_blocked(a->last->activity), is_blocked(b->last->activity));
    order = order ? order : COMPARE(b->length_ns, a->length_ns);
    order = order ? order : COMPARE(b->cpu.cpu_ns, a->cpu.cpu_ns);
    order = order ? order : strcmp(a->last->dump->file, b->last->dump->file);
    return order ? order : COMPARE(a->last->thread->line, b->last->thread->line);
}

static struct table *add_stay_table(struct section *section, const char *key, const char *title,
                                    stay_list *stays)
{
    static const struct column columns[] = {
        {"thread", "Thread", UNIT_TEXT},        {"state", "State", UNIT_TEXT},
        {"javacores", "Javacores", UNIT_COUNT}, {"period", "Over", UNIT_DURATION},
        {"cpu", "CPU", UNIT_DURATION},          {"site", "Site", UNIT_TEXT},
        {"frames", "Stack", UNIT_FRAMES},       {0},
    };
    struct table *table = add_table(section, key, title, columns);
    table->shown_rows = SHOWN_STACKS;
    VECTOR_SORT(*stays, by_interest);
    for (size_t i = 0; i < stays->count; i++) {
        const struct stay *stay = stays->items[i];
        ADD_ROW(table, TEXT(stay->last->thread->name),
                TEXT(activity_name(stay->last->activity.kind)), NUMBER(stay->sightings),
                NUMBER(stay->length_ns),
                stay->cpu.period_ns > 0 ? NUMBER(stay->cpu.cpu_ns) : UNMEASURED,
                TEXT(site_of(section, stay->last)), FRAMES(frames_of(section, stay->last)));
    }
    return table;
}

static void note_limits(const struct survey *survey, const struct model *model)
{
    struct section *section = survey->section;
    for (size_t i = 0; i < model->javacores.count; i++) {
        const struct javacore *javacore = model->javacores.items[i];
        const char *file = name_in_path(model->files.items[javacore->file]);
        if (!javacore->has_all_threads)
            add_note(section, "%s lacks %s of its threads.", file,
                     javacore->threads.count > 0 ? "the rest" : "the list");
        if (javacore->unmounted_threads > 0)
            add_note(section, "%s also lists unmounted virtual threads, which are left out.", file);
    }
    if (survey->has_timed_wait)
        add_note(section,
                 "A wait's time runs from the first javacore that shows it to the last, so "
                 "it is a lower bound.");
    if (section->has_data && !survey->has_series)
        add_note(section, "One javacore cannot show how long a thread waited, or whether it moved. "
                          "Take three with `kill -3 PID`, some seconds apart.");
}

void report_java_waits(struct section *section, const struct scene *scene, struct wait_sites *sites)
{
    const life_list *lives = &scene->incidents.lives;
    struct java_series *all = allocate(lives->count, sizeof *all);
    struct survey survey = {section, sites, .javacores = add_javacore_table(section)};
    for (size_t i = 0; i < lives->count; i++) {
        java_series_build(&all[i], scene->model, lives->items[i]);
        survey_series(&survey, &all[i]);
    }
    add_owner_table(&survey);
    add_stay_table(section, "unmoved", "Busy threads whose stack did not move", &survey.stuck);
    struct table *unclear = add_stay_table(
        section, "unclear", "Threads that did not move, and may be idle or stuck", &survey.unclear);
    unclear->is_detail = true;
    report_java_cpu(section, all, lives->count);
    note_limits(&survey, scene->model);
    for (size_t i = 0; i < lives->count; i++)
        java_series_free(&all[i]);
    free(all);
    free(survey.owners.items);
    free(survey.stuck.items);
    free(survey.unclear.items);
}
