#include "reports/waits/java_phrases.h"

#include "analysis/dump_names.h"

enum {
    SHOWN_NAME_SIZE = 120
};

const char *site_of(struct section *section, const struct sighting *sighting)
{
    if (sighting->activity.kind == ACTIVITY_UNKNOWN)
        return NULL;
    const struct java_frame *frame = &sighting->thread->frames.items[sighting->activity.site];
    struct sink text = sink_growing();
    sink_text(&text, frame->method);
    if (frame->place)
        sink_printf(&text, "(%s)", frame->place);
    return keep_and_free(section, &text);
}

const char *const *frames_of(struct section *section, const struct sighting *sighting)
{
    size_t count = sighting ? sighting->thread->frames.count : 0;
    const char **frames = arena_allocate(&section->arena, (count + 1) * sizeof *frames);
    for (size_t i = 0; i < count; i++)
        frames[i] = sighting->thread->frames.items[i].method;
    return frames;
}

const char *heading_of(struct section *section, const struct java_series *series)
{
    if (series->is_alone)
        return "";
    struct sink text = sink_growing();
    sink_printf(&text, "The JVM of %s: ", name_in_path(series->dumps[0].file));
    return keep_and_free(section, &text);
}

void put_name(struct sink *out, const char *name)
{
    if (name)
        sink_printf(out, "\"%.*s%s\"", SHOWN_NAME_SIZE, name,
                    strlen(name) > SHOWN_NAME_SIZE ? "..." : "");
    else
        sink_text(out, "a thread with no name");
}

void put_place(struct sink *out, struct section *section, const struct sighting *sighting)
{
    static const char *const verbs[] = {
        [ACTIVITY_RUNNING] = "running", [ACTIVITY_NATIVE] = "running native code",
        [ACTIVITY_MONITOR] = "blocked", [ACTIVITY_LOCK] = "waiting for a lock",
        [ACTIVITY_WAIT] = "waiting",    [ACTIVITY_PARK] = "parked",
        [ACTIVITY_SLEEP] = "sleeping",  [ACTIVITY_IO] = "waiting for I/O",
    };
    sink_printf(out, "%s in %s", verbs[sighting->activity.kind], site_of(section, sighting));
}

void put_stay(struct sink *out, struct section *section, const struct stay *stay)
{
    sink_printf(out, "%s in %zu javacores over %s",
                is_motionless(stay) ? "did not move" : "was there", stay->sightings,
                spelled(section, UNIT_DURATION, (double)stay->length_ns));
    if (!is_motionless(stay) && stay->cpu.period_ns > 0)
        sink_printf(out, ", using %s of a CPU",
                    spelled(section, UNIT_PERCENT, cpu_share(stay->cpu)));
}

void put_crowd(struct sink *out, struct section *section, struct crowd crowd)
{
    sink_printf(out, "%zu javacores over %s has ", crowd.javacores,
                spelled(section, UNIT_DURATION, (double)crowd.length_ns));
    if (crowd.fewest < crowd.most)
        sink_printf(out, "%s to ", spelled(section, UNIT_COUNT, (double)crowd.fewest));
    sink_printf(out, "%s thread%s", spelled(section, UNIT_COUNT, (double)crowd.most),
                crowd.most == 1 ? "" : "s");
}
