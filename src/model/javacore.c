#include "model/javacore.h"

const struct java_thread *javacore_thread(const struct javacore *javacore, uint64_t id)
{
    struct java_thread *thread;
    HASH_FIND(hh, javacore->threads_by_id, &id, sizeof id, thread);
    return thread;
}

bool javacore_was_requested(const struct javacore *javacore)
{
    struct slice event = slice_of(javacore->event.name);
    return slice_starts_with(event, "user") || slice_is(event, "request");
}

void javacore_destroy(struct javacore *javacore)
{
    HASH_CLEAR(hh, javacore->threads_by_id);
    for (size_t i = 0; i < javacore->threads.count; i++) {
        free(javacore->threads.items[i]->frames.items);
        free(javacore->threads.items[i]->native_frames.items);
    }
    for (size_t i = 0; i < javacore->cycles.count; i++)
        free(javacore->cycles.items[i].links.items);
    free(javacore->threads.items);
    free(javacore->cycles.items);
    free(javacore->options.items);
    free(javacore->limits.items);
    free(javacore->native_memory.items);
    free(javacore->thread_history.items);
    free(javacore->gc_history.items);
    arena_free(&javacore->arena);
    free(javacore);
}
