#include "reports/waits/java_phrases.h"

#include "analysis/dump_names.h"

const char *keep_phrase(struct section *section, struct sink *text)
{
    const char *kept = arena_copy(&section->arena, sink_slice(text));
    sink_free(text);
    return kept;
}

const char *site_of(struct section *section, const struct sighting *sighting)
{
    if (sighting->activity.kind == ACTIVITY_UNKNOWN)
        return NULL;
    const struct java_frame *frame = &sighting->thread->frames.items[sighting->activity.site];
    struct sink text = sink_growing();
    sink_text(&text, frame->method);
    if (frame->place)
        sink_printf(&text, "(%s)", frame->place);
    return keep_phrase(section, &text);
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
    return keep_phrase(section, &text);
}
