#include "reports/waits/java_series.h"

#include "base/calendar.h"

#include <math.h>

/* A javacore has each thread walk its own native stack, which costs it up to a millisecond. */
#define CPU_FOR_A_DUMP_NS (3 * NS_PER_MS)
#define LONGEST_SERIES_NS (NS_PER_SECOND * 3600 * 24 * 3650)

enum {
    SIGHTINGS_BEYOND_CHANCE = 3
};

struct builder {
    struct java_series *series;
    struct career *careers;              /* a hash table, by J9VMThread address */
    VECTOR(uint64_t) earlier_native_ids; /* of the javacore before, sorted */
};

static bool are_same_text(const char *a, const char *b)
{
    return slice_equals(slice_of(a), slice_of(b));
}

/* A new thread often gets the J9VMThread of one that has ended. Names change and repeat. */
static bool is_same_thread(const struct java_thread *before, const struct java_thread *now)
{
    if (before->has_cpu_time && now->has_cpu_time && now->cpu_ns < before->cpu_ns)
        return false;
    if (before->native_id != 0 && now->native_id != 0)
        return before->native_id == now->native_id;
    return are_same_text(before->name, now->name);
}

/* Outermost frames with the same method, each called from the same line. */
static size_t count_common_frames(const struct java_thread *a, const struct java_thread *b)
{
    size_t count = 0;
    while (count < a->frames.count && count < b->frames.count) {
        const struct java_frame *in_a = &a->frames.items[a->frames.count - 1 - count];
        const struct java_frame *in_b = &b->frames.items[b->frames.count - 1 - count];
        if (!are_same_text(in_a->method, in_b->method))
            break;
        count++;
        if (!are_same_text(in_a->place, in_b->place))
            break;
    }
    return count;
}

/* A loop that spins is met on any of its lines, and in the library methods that it calls. */
static bool is_same_place(const struct sighting *a, const struct sighting *b, size_t common)
{
    size_t depth = a->thread->frames.count;
    size_t other_depth = b->thread->frames.count;
    if (is_executing(a->activity) && is_executing(b->activity))
        return common >= depth - a->activity.site && common >= other_depth - b->activity.site;
    return a->activity.kind != ACTIVITY_UNKNOWN && a->activity.kind == b->activity.kind &&
           common == depth && common == other_depth &&
           are_same_text(a->thread->frames.items[0].place, b->thread->frames.items[0].place);
}

static void add_cpu_use(struct cpu_use *sum, struct cpu_use part)
{
    sum->cpu_ns = shifted_ns(sum->cpu_ns, part.cpu_ns);
    sum->period_ns += part.period_ns;
}

static void carry_on(struct sighting *now, struct career *career)
{
    const struct sighting *before = career->last;
    int64_t period_ns = now->dump->time_ns - before->dump->time_ns;
    if (period_ns > 0 && before->thread->has_cpu_time && now->thread->has_cpu_time)
        now->cpu = (struct cpu_use){now->thread->cpu_ns - before->thread->cpu_ns, period_ns};
    now->career = career;
    size_t common = count_common_frames(before->thread, now->thread);
    if (common < career->constant_depth)
        career->constant_depth = common;
    if (!is_same_place(before, now, common))
        return;
    now->stay = before->stay;
    now->stay->length_ns += period_ns;
    add_cpu_use(&now->stay->cpu, now->cpu);
}

static int by_number(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/*
 * A thread that began since the javacore before used all its time since. One that attached did not.
 */
static struct cpu_use use_of_new_thread(const struct builder *builder, const struct sighting *now)
{
    const struct java_thread *thread = now->thread;
    if (now->dump == builder->series->dumps || !thread->has_cpu_time)
        return (struct cpu_use){0};
    const struct java_dump *before = now->dump - 1;
    int64_t period_ns = now->dump->time_ns - before->time_ns;
    bool is_new = before->javacore->has_all_threads && thread->cpu_ns <= period_ns &&
                  !bsearch(&thread->native_id, builder->earlier_native_ids.items,
                           builder->earlier_native_ids.count, sizeof(uint64_t), by_number);
    return is_new ? (struct cpu_use){thread->cpu_ns, period_ns} : (struct cpu_use){0};
}

static void start_career(struct builder *builder, struct sighting *now)
{
    now->career = arena_allocate(&builder->series->arena, sizeof *now->career);
    now->career->id = now->thread->id;
    now->career->constant_depth = now->thread->frames.count;
    now->cpu = use_of_new_thread(builder, now);
}

static void follow(struct builder *builder, struct sighting *now)
{
    const struct java_thread *thread = now->thread;
    bool can_be_followed = thread->id != 0 && !thread->is_cut;
    struct career *known = NULL;
    if (can_be_followed)
        HASH_FIND(hh, builder->careers, &thread->id, sizeof thread->id, known);
    if (known && is_same_thread(known->last->thread, thread)) {
        carry_on(now, known);
    } else {
        start_career(builder, now);
        if (can_be_followed)
            HASH_REPLACE(hh, builder->careers, id, sizeof thread->id, now->career, known);
    }
    if (!now->stay)
        now->stay = arena_allocate(&builder->series->arena, sizeof *now->stay);
    now->stay->last = now->career->last = now;
    now->stay->sightings++;
    now->career->sightings++;
    add_cpu_use(&now->career->cpu, now->cpu);
    if (now->purpose != PURPOSE_BUSY)
        now->career->constant_depth = 0;
}

static void follow_threads(struct builder *builder, struct java_dump *dump)
{
    size_t count = dump->javacore->threads.count;
    dump->sightings = arena_allocate(&builder->series->arena, count * sizeof *dump->sightings);
    for (size_t i = 0; i < count; i++) {
        const struct java_thread *thread = dump->javacore->threads.items[i];
        dump->sightings[i] = (struct sighting){.thread = thread,
                                               .dump = dump,
                                               .activity = activity_of(thread),
                                               .purpose = purpose_of(dump->javacore, thread)};
        follow(builder, &dump->sightings[i]);
    }
    builder->earlier_native_ids.count = 0;
    for (size_t i = 0; i < count; i++)
        VECTOR_APPEND(builder->earlier_native_ids, dump->sightings[i].thread->native_id);
    VECTOR_SORT(builder->earlier_native_ids, by_number);
}

/* 0 or less if it is not known to be later. The steady clock is better, but old JVMs lack it. */
static int64_t time_between(const struct javacore *before, const struct javacore *after)
{
    if (before->steady_ns != 0 && after->steady_ns > before->steady_ns)
        return after->steady_ns - before->steady_ns;
    return before->local_ns != 0 ? elapsed_ns(before->local_ns, after->local_ns) : 0;
}

static void add_dump(struct java_series *series, const struct javacore *javacore, const char *file)
{
    struct java_dump dump = {.javacore = javacore, .file = file};
    if (series->count > 0) {
        const struct java_dump *last = &series->dumps[series->count - 1];
        int64_t since_ns = time_between(last->javacore, javacore);
        bool is_later = since_ns > 0 && since_ns < LONGEST_SERIES_NS - last->time_ns;
        dump.time_ns = last->time_ns + (is_later ? since_ns : 0);
    }
    series->dumps[series->count++] = dump;
}

void java_series_build(struct java_series *series, const struct model *model,
                       const struct life *life)
{
    *series = (struct java_series){.pid = life->pid,
                                   .is_alone = life->javacores.count == model->javacores.count};
    series->dumps = allocate(life->javacores.count, sizeof *series->dumps);
    for (size_t i = 0; i < life->javacores.count; i++) {
        const struct javacore *javacore = life->javacores.items[i];
        if (javacore->threads.count > 0)
            add_dump(series, javacore, model->files.items[javacore->file]);
    }
    struct builder builder = {.series = series};
    for (size_t i = 0; i < series->count; i++)
        follow_threads(&builder, &series->dumps[i]);
    HASH_CLEAR(hh, builder.careers);
    free(builder.earlier_native_ids.items);
}

void java_series_free(struct java_series *series)
{
    free(series->dumps);
    arena_free(&series->arena);
}

const char *method_of_site(const struct sighting *sighting)
{
    return sighting->thread->frames.items[sighting->activity.site].method;
}

double cpu_share(struct cpu_use use)
{
    return use.period_ns > 0 ? 100 * (double)use.cpu_ns / (double)use.period_ns : NAN;
}

bool has_lasted(const struct stay *stay)
{
    return stay->length_ns >= SHORTEST_STAY_NS;
}

bool is_motionless(const struct stay *stay)
{
    bool may_have_run = stay->cpu.period_ns == 0 && is_executing(stay->last->activity);
    return has_lasted(stay) && !may_have_run &&
           stay->cpu.cpu_ns <= CPU_FOR_A_DUMP_NS * (int64_t)(stay->sightings - 1);
}

bool is_often(const struct java_series *series, size_t javacores)
{
    return javacores >= SIGHTINGS_BEYOND_CHANCE || javacores == series->count;
}

bool has_stayed(const struct java_series *series, const struct stay *stay)
{
    /* A thread that writes each javacore is bound to be in the same place. */
    if (stay->last->thread == stay->last->dump->javacore->current_thread)
        return false;
    return is_motionless(stay) || (has_lasted(stay) && is_often(series, stay->sightings));
}
