#include "reports/verdict/clue_words.h"

#include "reports/common/phrases.h"
#include "reports/verdict/memory_error.h"

enum {
    J9MM_OBJECT_NOT_ALLOCATED = 100,
    J9VM_NO_THREAD_WITH_ERRNO = 328
};

static void put_memory_error(struct sink *out, enum role role, const struct value *values)
{
    sink_text(out, "The JVM raises an OutOfMemoryError");
    if (values[0].bits & ERROR_FOR_THREAD)
        sink_text(out, " for a new thread");
    else if (values[0].bits & ERROR_FOR_NATIVE_MEMORY)
        sink_text(out, " for native memory");
    if (role == ROLE_EXCEPTION_WITH_TEXT)
        sink_printf(out, ": %.*s", SLICE_ARGS(values[1].text));
}

static void put_meaning(struct sink *out, struct section *section, const struct watch *watch,
                        const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    enum role role = (enum role)watch->role;
    if (raises_memory_error(role, arguments))
        put_memory_error(out, role, values);
    else if (role == ROLE_ALLOCATION_FAILED)
        sink_printf(out, "No room in the heap for an %s of %s bytes",
                    watch->id == J9MM_OBJECT_NOT_ALLOCATED ? "object" : "array",
                    spelled(section, UNIT_COUNT, (double)values[0].bits));
    else if (role == ROLE_NO_LOW_MEMORY || role == ROLE_NO_MEMORY)
        sink_printf(out, "No native memory%s for %s bytes, asked for at %.*s",
                    role == ROLE_NO_LOW_MEMORY ? " below 4 GB" : "",
                    spelled(section, UNIT_COUNT, (double)values[1].bits),
                    SLICE_ARGS(values[0].text));
    else if (role == ROLE_NO_THREAD && watch->id == J9VM_NO_THREAD_WITH_ERRNO)
        sink_printf(out, "The system refused a new thread, with errno %jd",
                    (intmax_t)values[2].bits);
    else if (role == ROLE_CLASS_LOOKED_UP)
        sink_printf(out, "The class %.*s was %s", SLICE_ARGS(values[2].text),
                    values[3].bits != 0 ? "loaded" : "not found");
}

const char *words_of_clue(struct section *section, const struct clue *clue)
{
    const struct event *event = &clue->kept.event;
    const struct watch *watch = clue_watch_of(event->tracepoint);
    struct arguments arguments;
    struct sink meaning = sink_growing();
    if (watch && event_decode(event, &arguments) && arguments.fit == FIT_WHOLE)
        put_meaning(&meaning, section, watch, &arguments);
    const char *words = sink_size(&meaning) > 0 ? arena_copy(&section->arena, sink_slice(&meaning))
                                                : message_of(section, event);
    sink_free(&meaning);
    return words;
}
