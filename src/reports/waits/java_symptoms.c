#include "reports/waits/java_symptoms.h"

#include "reports/waits/java_owners.h"
#include "reports/waits/java_phrases.h"

enum {
    SHOWN_NAME_SIZE = 120,
    SPINNING_SHARE = 20 /* of a CPU, which a spinning thread may have to share */
};

bool is_worse(struct symptom a, struct symptom b)
{
    return a.importance != b.importance ? a.importance > b.importance : a.threads > b.threads;
}

static void put_name(struct sink *out, const char *name)
{
    if (name)
        sink_printf(out, "\"%.*s%s\"", SHOWN_NAME_SIZE, name,
                    strlen(name) > SHOWN_NAME_SIZE ? "..." : "");
    else
        sink_text(out, "a thread with no name");
}

static void put_place(struct sink *out, struct section *section, const struct sighting *sighting)
{
    static const char *const verbs[] = {
        [ACTIVITY_RUNNING] = "running", [ACTIVITY_NATIVE] = "running native code",
        [ACTIVITY_MONITOR] = "blocked", [ACTIVITY_LOCK] = "waiting for a lock",
        [ACTIVITY_WAIT] = "waiting",    [ACTIVITY_PARK] = "parked",
        [ACTIVITY_SLEEP] = "sleeping",  [ACTIVITY_IO] = "waiting for I/O",
    };
    sink_printf(out, "%s in %s", verbs[sighting->activity.kind], site_of(section, sighting));
}

static void put_stay(struct sink *out, struct section *section, const struct stay *stay)
{
    sink_printf(out, "%s in %zu javacores over %s",
                is_motionless(stay) ? "did not move" : "was there", stay->sightings,
                spelled(section, UNIT_DURATION, (double)stay->length_ns));
    if (!is_motionless(stay) && stay->cpu.period_ns > 0)
        sink_printf(out, ", using %s of a CPU",
                    spelled(section, UNIT_PERCENT, cpu_share(stay->cpu)));
}

static bool has_ended(const struct owner *owner)
{
    return owner->waiter->thread->wait.owner_has_ended;
}

/* A lock that is merely contended lets its waiters through between two javacores. */
static int importance_of(const struct owner *owner)
{
    return has_ended(owner) || is_motionless(owner->waiter->stay) ? WORRYING : REMARK;
}

static void put_owner(struct sink *out, struct section *section, const struct owner *owner)
{
    const struct sighting *sighting = owner->sighting;
    put_name(out, owner_name(owner));
    if (has_ended(owner))
        sink_text(out, ", which ended without releasing the lock");
    if (!sighting || sighting->activity.kind == ACTIVITY_UNKNOWN)
        return;
    sink_text(out, ", which is ");
    put_place(out, section, sighting);
    if (has_lasted(sighting->stay)) {
        sink_text(out, " and ");
        put_stay(out, section, sighting->stay);
    }
}

/* What the waiters show, where the owner does not say it all. */
static void put_persistence(struct sink *out, struct section *section,
                            const struct java_series *series, const struct owner *owner)
{
    const struct stay *stay = owner->waiter->stay;
    if (has_ended(owner))
        return;
    if (owner->is_in_cycle) {
        sink_text(out, "; the chain of owners leads back to it");
    } else if (!is_motionless(stay)) {
        sink_text(out, series->count > 1 ? "; no other javacore shows that this wait lasted"
                                         : "; one javacore cannot show whether this lasted");
    } else if (!owner->sighting || !is_motionless(owner->sighting->stay)) {
        sink_text(out, "; the waiter ");
        put_name(out, owner->waiter->thread->name);
        sink_char(out, ' ');
        put_stay(out, section, stay);
    }
}

struct symptom worst_blockage(struct section *section, const struct java_series *series,
                              const struct java_dump *dump)
{
    owner_list owners = find_owners(dump);
    const struct owner *worst = NULL;
    for (size_t i = 0; i < owners.count; i++) {
        if (!worst || importance_of(&owners.items[i]) > importance_of(worst))
            worst = &owners.items[i];
    }
    struct symptom symptom = {0};
    if (worst) {
        struct sink text = sink_growing();
        sink_printf(&text, "%s%s thread%s blocked behind ",
                    dump->javacore->has_all_threads ? "" : "At least ",
                    spelled(section, UNIT_COUNT, (double)worst->blocked),
                    worst->blocked == 1 ? " is" : "s are");
        put_owner(&text, section, worst);
        put_persistence(&text, section, series, worst);
        sink_char(&text, '.');
        symptom = (struct symptom){importance_of(worst), worst->blocked,
                                   keep_phrase(section, &text), worst->sighting, worst->waiter};
    }
    free(owners.items);
    return symptom;
}

/* A thread that waits, and used CPU in between, has come back to its place and not stayed there. */
static bool stands_still(const struct java_series *series, const struct sighting *sighting)
{
    const struct stay *stay = sighting->stay;
    bool is_behind_owner =
        is_blocked(sighting->activity) &&
        (sighting->thread->wait.owner_id != 0 || sighting->thread->wait.owner_has_ended);
    bool spins = is_executing(sighting->activity) &&
                 (stay->cpu.period_ns == 0 || cpu_share(stay->cpu) >= SPINNING_SHARE);
    return is_stuck(series, stay) && !is_behind_owner && (spins || is_motionless(stay));
}

static const char *method_of_site(const struct sighting *sighting)
{
    return sighting->thread->frames.items[sighting->activity.site].method;
}

static int compare_sites(const struct sighting *a, const struct sighting *b)
{
    int order = COMPARE(a->activity.kind, b->activity.kind);
    return order ? order : strcmp(method_of_site(a), method_of_site(b));
}

static int by_site_and_stay(const void *left, const void *right)
{
    const struct sighting *a = *(const struct sighting *const *)left;
    const struct sighting *b = *(const struct sighting *const *)right;
    int order = compare_sites(a, b);
    order = order ? order : COMPARE(b->stay->length_ns, a->stay->length_ns);
    return order ? order : COMPARE(a->thread->line, b->thread->line);
}

static const char *standstill_text(struct section *section, struct symptom symptom)
{
    struct sink text = sink_growing();
    sink_text(&text, "Thread ");
    put_name(&text, symptom.culprit->thread->name);
    sink_text(&text, " is ");
    put_place(&text, section, symptom.culprit);
    sink_text(&text, " and ");
    put_stay(&text, section, symptom.culprit->stay);
    if (symptom.threads > 1)
        sink_printf(&text, "; %s more stayed in that method",
                    spelled(section, UNIT_COUNT, (double)symptom.threads - 1));
    sink_char(&text, '.');
    return keep_phrase(section, &text);
}

struct symptom worst_standstill(struct section *section, const struct java_series *series,
                                const struct java_dump *dump)
{
    VECTOR(const struct sighting *) still = {0};
    for (size_t i = 0; i < dump->javacore->threads.count; i++) {
        if (stands_still(series, &dump->sightings[i]))
            VECTOR_APPEND(still, &dump->sightings[i]);
    }
    VECTOR_SORT(still, by_site_and_stay);
    struct symptom worst = {0};
    for (size_t first = 0, end = 0; first < still.count; first = end) {
        while (end < still.count && compare_sites(still.items[first], still.items[end]) == 0)
            end++;
        struct symptom group = {NOTABLE, end - first, .culprit = still.items[first]};
        worst = is_worse(group, worst) ? group : worst;
    }
    free(still.items);
    if (worst.culprit)
        worst.text = standstill_text(section, worst);
    return worst;
}
