#include "reports/waits/java_symptoms.h"

#include "reports/waits/java_crowds.h"
#include "reports/waits/java_owners.h"
#include "reports/waits/java_phrases.h"

enum {
    SPINNING_SHARE = 20,   /* of a CPU, which a spinning thread may have to share */
    THREADS_FOR_A_CPU = 4, /* a CPU that is kept busy weighs as much as so many threads that wait */
    LASTING_QUEUE = 2,
    FOLLOWED_CROWDS = 8 /* the largest in a javacore, since each costs a pass over the series */
};

static double cpus_of(const struct sighting *sighting)
{
    bool is_known = sighting && sighting->stay->cpu.period_ns > 0;
    return is_known ? cpu_share(sighting->stay->cpu) / 100 : 0;
}

static bool has_ended(const struct owner *owner)
{
    return owner->waiter->thread->wait.owner_has_ended;
}

/* A lock that is merely contended lets its waiters through between two javacores. */
static bool holds_up(const struct owner *owner)
{
    return has_ended(owner) || is_motionless(owner->waiter->stay);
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
                            const struct java_series *series, const struct owner *owner,
                            struct crowd queue)
{
    const struct stay *stay = owner->waiter->stay;
    if (has_ended(owner))
        return;
    if (owner->is_in_cycle) {
        sink_text(out, "; the chain of owners leads back to it");
    } else if (queue.javacores > 1 && (queue.owner_changed || !is_motionless(stay))) {
        sink_text(out, "; each of ");
        put_crowd(out, section, queue);
        sink_printf(out, " queued for the lock in %s%s", site_of(section, owner->waiter),
                    queue.owner_changed ? ", and its owner changes" : "");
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

static struct symptom blockage_of(struct section *section, const struct java_series *series,
                                  const struct owner *owner)
{
    struct symptom symptom = {REMARK, owner->blocked, cpus_of(owner->sighting),
                              .culprit = owner->sighting, .waiter = owner->waiter};
    struct crowd queue = crowd_at_lock(series, owner->waiter, LASTING_QUEUE);
    if (crowd_has_lasted(series, queue)) {
        symptom.importance = NOTABLE;
        symptom.headline = "a lock stays contended";
    } else {
        queue = crowd_at_lock(series, owner->waiter, 1);
    }
    if (holds_up(owner)) {
        symptom.importance = WORRYING;
        symptom.headline = "threads stay blocked";
    }
    struct sink text = sink_growing();
    sink_printf(&text, "%s%s thread%s blocked behind ",
                owner->waiter->dump->javacore->has_all_threads ? "" : "At least ",
                spelled(section, UNIT_COUNT, (double)owner->blocked),
                owner->blocked == 1 ? " is" : "s are");
    put_owner(&text, section, owner);
    put_persistence(&text, section, series, owner, queue);
    sink_char(&text, '.');
    symptom.text = keep_and_free(section, &text);
    return symptom;
}

static void find_blockages(symptom_list *symptoms, struct section *section,
                           const struct java_series *series, const struct java_dump *dump)
{
    owner_list owners = find_owners(dump);
    size_t lasting = 0;
    for (size_t i = 0; i < owners.count && lasting < FOLLOWED_CROWDS; i++) {
        lasting += holds_up(&owners.items[i]);
        if (i < FOLLOWED_CROWDS || holds_up(&owners.items[i]))
            VECTOR_APPEND(*symptoms, blockage_of(section, series, &owners.items[i]));
    }
    free(owners.items);
}

/* A thread that waits, and used CPU in between, has come back to its place and not stayed there. */
static bool stands_still(const struct java_series *series, const struct sighting *sighting)
{
    const struct stay *stay = sighting->stay;
    bool spins = is_executing(sighting->activity) &&
                 (stay->cpu.period_ns == 0 || cpu_share(stay->cpu) >= SPINNING_SHARE);
    return has_stayed(series, stay) && (spins || is_motionless(stay));
}

/* The threads of one javacore that are at one site. */
struct group {
    size_t threads;
    size_t still;
    double cpus;                   /* of those that stand still */
    const struct sighting *leader; /* of those, the longest there; or else any */
};

static const char *standstill_text(struct section *section, const struct group *group)
{
    struct sink text = sink_growing();
    sink_text(&text, "Thread ");
    put_name(&text, group->leader->thread->name);
    sink_text(&text, " is ");
    put_place(&text, section, group->leader);
    sink_text(&text, " and ");
    put_stay(&text, section, group->leader->stay);
    if (group->still > 1)
        sink_printf(&text, "; %s more stayed in that method",
                    spelled(section, UNIT_COUNT, (double)group->still - 1));
    if (group->leader->purpose == PURPOSE_UNCLEAR)
        sink_text(&text, "; their stacks do not show whether they are stuck or wait for work");
    sink_char(&text, '.');
    return keep_and_free(section, &text);
}

static const char *crowd_text(struct section *section, const struct group *group,
                              struct crowd crowd)
{
    struct sink text = sink_growing();
    sink_text(&text, "Each of ");
    put_crowd(&text, section, crowd);
    sink_char(&text, ' ');
    put_place(&text, section, group->leader);
    sink_text(&text, ", such as ");
    put_name(&text, group->leader->thread->name);
    sink_text(&text, group->leader->purpose == PURPOSE_UNCLEAR
                         ? "; their stacks do not show whether they are held up or wait for work."
                         : "; threads may come and go, but the place stays crowded.");
    return keep_and_free(section, &text);
}

/* Its text is null if the group shows nothing. */
static struct symptom symptom_of(struct section *section, const struct java_series *series,
                                 const struct group *group, bool may_follow)
{
    bool is_busy = group->leader->purpose == PURPOSE_BUSY;
    struct symptom symptom = {REMARK, group->still, group->cpus, .culprit = group->leader};
    struct crowd crowd = {0};
    if (may_follow && group->still * 2 <= group->threads)
        crowd = crowd_at_site(series, group->leader, TELLING_CROWD);
    if (crowd_has_lasted(series, crowd)) {
        symptom.threads = group->threads;
        symptom.text = crowd_text(section, group, crowd);
    } else if (group->still >= (is_busy ? 1 : TELLING_CROWD)) {
        symptom.text = standstill_text(section, group);
    }
    if (is_busy) {
        symptom.importance = symptom.threads >= TELLING_CROWD ? WORRYING : NOTABLE;
        symptom.headline = symptom.threads > 1 ? "busy threads gather in one place"
                                               : "a busy thread stays in one place";
    }
    return symptom;
}

static bool may_be_stuck(const struct sighting *sighting)
{
    bool is_behind_owner =
        is_blocked(sighting->activity) &&
        (sighting->thread->wait.owner_id != 0 || sighting->thread->wait.owner_has_ended);
    return !is_behind_owner &&
           (sighting->purpose == PURPOSE_BUSY || sighting->purpose == PURPOSE_UNCLEAR);
}

static int by_site_and_stay(const void *left, const void *right)
{
    const struct sighting *a = *(const struct sighting *const *)left;
    const struct sighting *b = *(const struct sighting *const *)right;
    int order = compare_sites(a, b);
    order = order ? order : COMPARE(b->stay->length_ns, a->stay->length_ns);
    return order ? order : COMPARE(a->thread->line, b->thread->line);
}

static int by_size(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    int order = COMPARE(b->threads, a->threads);
    return order ? order : COMPARE(a->leader->thread->line, b->leader->thread->line);
}

static void join_group(struct group *group, const struct java_series *series,
                       const struct sighting *sighting)
{
    group->threads++;
    if (!stands_still(series, sighting))
        return;
    if (group->still++ == 0)
        group->leader = sighting;
    group->cpus += is_executing(sighting->activity) ? cpus_of(sighting) : 0;
}

static void find_standstills(symptom_list *symptoms, struct section *section,
                             const struct java_series *series, const struct java_dump *dump)
{
    VECTOR(const struct sighting *) suspects = {0};
    for (size_t i = 0; i < dump->javacore->threads.count; i++) {
        if (may_be_stuck(&dump->sightings[i]))
            VECTOR_APPEND(suspects, &dump->sightings[i]);
    }
    VECTOR_SORT(suspects, by_site_and_stay);
    VECTOR(struct group) groups = {0};
    for (size_t i = 0; i < suspects.count; i++) {
        if (i == 0 || compare_sites(suspects.items[i - 1], suspects.items[i]) != 0)
            *VECTOR_PUSH(groups) = (struct group){.leader = suspects.items[i]};
        join_group(&groups.items[groups.count - 1], series, suspects.items[i]);
    }
    VECTOR_SORT(groups, by_size);
    for (size_t i = 0; i < groups.count; i++) {
        struct symptom symptom = symptom_of(section, series, &groups.items[i], i < FOLLOWED_CROWDS);
        if (symptom.text)
            VECTOR_APPEND(*symptoms, symptom);
    }
    free(groups.items);
    free(suspects.items);
}

/* An owner counts with the threads that it blocks. */
static double weight_of(const struct symptom *symptom)
{
    return (double)(symptom->threads + (symptom->waiter != NULL)) +
           THREADS_FOR_A_CPU * symptom->cpus;
}

static const struct sighting *victim_of(const struct symptom *symptom)
{
    return symptom->waiter ? symptom->waiter : symptom->culprit;
}

static int by_gravity(const void *left, const void *right)
{
    const struct symptom *a = left;
    const struct symptom *b = right;
    int order = COMPARE(a->importance == REMARK, b->importance == REMARK);
    order = order ? order : COMPARE(weight_of(b), weight_of(a));
    order = order ? order : COMPARE(b->importance, a->importance);
    order = order ? order : COMPARE(victim_of(a)->dump, victim_of(b)->dump);
    return order ? order : COMPARE(victim_of(a)->thread->line, victim_of(b)->thread->line);
}

void find_symptoms(symptom_list *symptoms, struct section *section,
                   const struct java_series *series, const struct java_dump *dump)
{
    find_blockages(symptoms, section, series, dump);
    find_standstills(symptoms, section, series, dump);
    VECTOR_SORT(*symptoms, by_gravity);
}

/* The owner of a lock is told of with its waiters, and need not be again. */
static bool has_same_culprit(const struct symptom *later, const struct symptom *earlier)
{
    return later->culprit && earlier->culprit && later->culprit->stay == earlier->culprit->stay &&
           (later->waiter || later->threads == 1);
}

bool adds_nothing_to(const struct symptom *later, const struct symptom *earlier)
{
    const struct sighting *a = victim_of(later);
    const struct sighting *b = victim_of(earlier);
    if (a->activity.kind != ACTIVITY_UNKNOWN && compare_sites(a, b) == 0)
        return true;
    if (has_same_culprit(later, earlier))
        return true;
    /* One passing queue is enough to tell of. */
    return later->waiter && earlier->waiter &&
           (later->importance == REMARK ||
            slice_equals(slice_of(a->thread->wait.object), slice_of(b->thread->wait.object)));
}
