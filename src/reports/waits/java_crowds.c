#include "reports/waits/java_crowds.h"

struct head_count {
    size_t threads;
    uint64_t owner_id; /* 0 if there is none */
};

typedef struct head_count counter(const struct java_dump *dump, const struct sighting *member);

int compare_sites(const struct sighting *a, const struct sighting *b)
{
    int order = COMPARE(a->purpose, b->purpose);
    order = order ? order : COMPARE(a->activity.kind, b->activity.kind);
    return order ? order : strcmp(method_of_site(a), method_of_site(b));
}

static struct head_count count_at_site(const struct java_dump *dump, const struct sighting *member)
{
    struct head_count count = {0};
    for (size_t i = 0; i < dump->javacore->threads.count; i++)
        count.threads += compare_sites(&dump->sightings[i], member) == 0;
    return count;
}

static struct slice lock_of(const struct sighting *sighting)
{
    return slice_of(is_blocked(sighting->activity) ? sighting->thread->wait.object : NULL);
}

static struct slice class_of(struct slice object)
{
    return slice_take_until(&object, '@');
}

static struct head_count count_waiters(const struct java_dump *dump, struct slice lock)
{
    struct head_count count = {0};
    for (size_t i = 0; lock.size > 0 && i < dump->javacore->threads.count; i++) {
        if (slice_equals(lock_of(&dump->sightings[i]), lock)) {
            count.threads++;
            count.owner_id = dump->sightings[i].thread->wait.owner_id;
        }
    }
    return count;
}

/* The collector moves objects, so a lock is also known by its class and where it is wanted. */
static struct head_count count_at_lock(const struct java_dump *dump, const struct sighting *member)
{
    struct slice lock = lock_of(member);
    struct head_count count = count_waiters(dump, lock);
    if (count.threads > 0 || lock.size == 0)
        return count;
    for (size_t i = 0; i < dump->javacore->threads.count; i++) {
        const struct sighting *other = &dump->sightings[i];
        if (slice_equals(class_of(lock_of(other)), class_of(lock)) &&
            compare_sites(other, member) == 0)
            return count_waiters(dump, lock_of(other));
    }
    return count;
}

/* False, and nothing is added, if they are too few. */
static bool add_count(struct crowd *crowd, struct head_count count, const struct sighting *member,
                      size_t least)
{
    if (count.threads < least)
        return false;
    if (crowd->javacores++ == 0 || count.threads < crowd->fewest)
        crowd->fewest = count.threads;
    if (count.threads > crowd->most)
        crowd->most = count.threads;
    crowd->owner_changed |= count.owner_id != 0 && count.owner_id != member->thread->wait.owner_id;
    return true;
}

static struct crowd follow_crowd(const struct java_series *series, const struct sighting *member,
                                 size_t least, counter *count)
{
    struct crowd crowd = {0};
    const struct java_dump *first = member->dump;
    const struct java_dump *last = member->dump;
    if (!add_count(&crowd, count(first, member), member, least))
        return crowd;
    while (first > series->dumps && add_count(&crowd, count(first - 1, member), member, least))
        first--;
    while (last + 1 < series->dumps + series->count &&
           add_count(&crowd, count(last + 1, member), member, least))
        last++;
    crowd.length_ns = last->time_ns - first->time_ns;
    return crowd;
}

struct crowd crowd_at_site(const struct java_series *series, const struct sighting *member,
                           size_t least)
{
    return follow_crowd(series, member, least, count_at_site);
}

struct crowd crowd_at_lock(const struct java_series *series, const struct sighting *member,
                           size_t least)
{
    return follow_crowd(series, member, least, count_at_lock);
}

bool crowd_has_lasted(const struct java_series *series, struct crowd crowd)
{
    return crowd.length_ns >= SHORTEST_STAY_NS && is_often(series, crowd.javacores);
}
