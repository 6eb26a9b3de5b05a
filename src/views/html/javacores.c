#include "views/html/javacores.h"

static const char *const *frames_of(struct section *section, const struct java_thread *thread)
{
    const char **frames =
        arena_allocate(&section->arena, (thread->frames.count + 1) * sizeof *frames);
    for (size_t i = 0; i < thread->frames.count; i++) {
        const struct java_frame *frame = &thread->frames.items[i];
        frames[i] = frame->place ? sentence(section, "%s (%s)", frame->method, frame->place)
                                 : frame->method;
    }
    return frames;
}

static const char *wait_of(struct section *section, const struct java_thread *thread)
{
    static const char *const verbs[] = {[JAVA_WAIT_BLOCKED] = "blocked on",
                                        [JAVA_WAIT_WAITING] = "waiting on",
                                        [JAVA_WAIT_PARKED] = "parked on"};
    if (thread->wait.kind == JAVA_WAIT_NONE || !thread->wait.object)
        return NULL;
    return sentence(section, "%s %s", verbs[thread->wait.kind], thread->wait.object);
}

void list_java_threads(struct section *section, const struct model *model)
{
    static const struct column columns[] = {{"thread", "Thread", UNIT_TEXT},
                                            {"state", "State", UNIT_TEXT},
                                            {"cpu", "CPU", UNIT_DURATION},
                                            {"wait", "Waits", UNIT_TEXT},
                                            {"owner", "Owner", UNIT_TEXT},
                                            {"frames", "Java stack", UNIT_FRAMES},
                                            {0}};
    *section = (struct section){.name = "javacores", .title = "Javacores"};
    for (size_t i = 0; i < model->javacores.count; i++) {
        const struct javacore *javacore = model->javacores.items[i];
        const char *file = model->files.items[javacore->file];
        struct table *table = add_table(section, sentence(section, "javacore%zu", i + 1),
                                        sentence(section, "Threads in %s", file), columns);
        for (size_t j = 0; j < javacore->threads.count; j++) {
            const struct java_thread *thread = javacore->threads.items[j];
            ADD_ROW(table, TEXT(thread->name), TEXT(thread->state),
                    thread->has_cpu_time ? NUMBER(thread->cpu_ns) : UNMEASURED,
                    TEXT(wait_of(section, thread)), TEXT(thread->wait.owner_name),
                    FRAMES(frames_of(section, thread)));
        }
        if (!javacore->has_all_threads)
            add_note(section, "%s may not list every thread.", file);
        section->has_data |= javacore->threads.count > 0;
    }
}
