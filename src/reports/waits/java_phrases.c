#include "reports/waits/java_phrases.h"

const char *site_of(struct section *section, const struct sighting *sighting)
{
    if (sighting->activity.kind == ACTIVITY_UNKNOWN)
        return NULL;
    const struct java_frame *frame = &sighting->thread->frames.items[sighting->activity.site];
    struct sink text = sink_growing();
    sink_text(&text, frame->method);
    if (frame->place)
        sink_printf(&text, "(%s)", frame->place);
    const char *site = arena_copy(&section->arena, sink_slice(&text));
    sink_free(&text);
    return site;
}

const char *const *frames_of(struct section *section, const struct sighting *sighting)
{
    size_t count = sighting ? sighting->thread->frames.count : 0;
    const char **frames = arena_allocate(&section->arena, (count + 1) * sizeof *frames);
    for (size_t i = 0; i < count; i++)
        frames[i] = sighting->thread->frames.items[i].method;
    return frames;
}
