#include "analysis/snap_dumps.h"

/* Its own zone counts, since the life's may be from before a change to summer time. */
int64_t javacore_utc_ns(const struct javacore *javacore, const struct life *life)
{
    return elapsed_ns(javacore->has_zone ? javacore->zone_ns : life->zone_ns, javacore->local_ns);
}

static bool names(const struct dump_run *run, const struct javacore *javacore)
{
    return javacore->own_path && dump_run_has(run, name_in_path(javacore->own_path));
}

static bool names_a_javacore(const struct dump_run *run, struct dump_stamp event)
{
    for (size_t i = 0; i < run->names.count; i++) {
        const char *name = run->names.items[i];
        if (slice_starts_with(slice_of(name), "javacore") &&
            are_of_one_event(stamp_in(name), event))
            return true;
    }
    return false;
}

/* A Snap comes straight after its javacore. A gap may be a request in the second of a fault. */
static bool is_in_sequence(const struct dump_run *run, struct dump_stamp snap,
                           const struct javacore *javacore, struct dump_stamp other)
{
    if (!are_of_one_event(snap, other) || other.sequence >= snap.sequence)
        return false;
    if (javacore->own_path && names_a_javacore(run, snap))
        return names(run, javacore);

    return other.sequence + 1 == snap.sequence || !javacore_was_requested(javacore);
}

static bool are_of_one_dump(const struct model *model, const struct dump_runs *runs,
                            const struct life *life, const struct jvm_file *snap,
                            const struct javacore *javacore)
{
    const struct dump_run *run = &runs->by_file.items[snap->file];
    struct dump_stamp own = stamp_of_snap(model, runs, snap->file);
    struct dump_stamp other = stamp_of_javacore(model, javacore);
    if (own.date != 0 && other.date != 0)
        return is_in_sequence(run, own, javacore, other);
    int64_t since_ns = elapsed_ns(javacore_utc_ns(javacore, life), snap->written_ns);
    bool is_just_before = snap->has_events && since_ns > -NS_PER_SECOND / 10;
    return is_just_before && (names(run, javacore) || since_ns < DUMP_LENGTH_NS);
}

/* Two events can fall in one second. Then a Snap's javacore is the last one before it. */
const struct javacore *javacore_of_snap(const struct model *model, const struct dump_runs *runs,
                                        const struct life *life, const struct jvm_file *snap)
{
    const struct javacore *last = NULL;
    const struct javacore *named = NULL;
    for (size_t i = 0; i < life->javacores.count; i++) {
        const struct javacore *javacore = life->javacores.items[i];
        if (!are_of_one_dump(model, runs, life, snap, javacore))
            continue;
        last = javacore;
        named = names(&runs->by_file.items[snap->file], javacore) ? javacore : named;
    }
    return named ? named : last;
}
