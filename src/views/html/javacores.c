#include "views/html/javacores.h"

static const char *const *frames_of(struct section *section, const struct java_thread *thread)
{
    const char **frames =
        arena_allocate(&section->arena, (thread->frames.count + 1) * sizeof *frames);
    for (size_t i = 0; i < thread->frames.count; i++) {
        const struct java_frame *frame = &thread->frames.items[i];
        frames[i] = frame->place ? sentence(section, "%s (%s)", frame->method, frame->place)
                                 : frame->method;
        if (frame->locks_entered > 0)
            frames[i] = sentence(section, "%s, entered %u lock%s", frames[i], frame->locks_entered,
                                 frame->locks_entered == 1 ? "" : "s");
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

static struct cell uptime_of(const struct javacore *javacore)
{
    if (javacore->steady_ns && javacore->steady_start_ns)
        return NUMBER(elapsed_ns(javacore->steady_start_ns, javacore->steady_ns));
    if (javacore->local_ns && javacore->local_start_ns)
        return NUMBER(elapsed_ns(javacore->local_start_ns, javacore->local_ns));
    return UNMEASURED;
}

static void list_javacores(struct section *section, const struct model *model)
{
    static const struct column columns[] = {{"file", "File", UNIT_TEXT},
                                            {"uptime", "Uptime", UNIT_DURATION},
                                            {"heap_in_use", "Heap in use", UNIT_BYTES},
                                            {"heap", "Heap", UNIT_BYTES},
                                            {"version", "Java version", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "files", "The JVM at each javacore", columns);
    for (size_t i = 0; i < model->javacores.count; i++) {
        const struct javacore *javacore = model->javacores.items[i];
        bool has_heap = javacore->heap.total > 0;
        ADD_ROW(table, TEXT(model->files.items[javacore->file]), uptime_of(javacore),
                has_heap && javacore->heap.in_use ? NUMBER(javacore->heap.in_use) : UNMEASURED,
                has_heap ? NUMBER(javacore->heap.total) : UNMEASURED, TEXT(javacore->java_version));
    }
}

void list_java_threads(struct section *section, const struct model *model)
{
    static const struct column columns[] = {
        {"thread", "Thread", UNIT_TEXT},       {"id", "Id", UNIT_TEXT},
        {"state", "State", UNIT_TEXT},         {"cpu", "CPU", UNIT_DURATION},
        {"wait", "Waits", UNIT_TEXT},          {"owner", "Owner", UNIT_TEXT},
        {"frames", "Java stack", UNIT_FRAMES}, {0}};
    *section = (struct section){.name = "javacores", .title = "Javacores"};
    add_note(section,
             "States: R is running or able to, which includes native calls such as a read; "
             "CW waits on a condition, as in wait() or sleep(); P is parked by "
             "java.util.concurrent; B is blocked on a monitor.");
    list_javacores(section, model);
    for (size_t i = 0; i < model->javacores.count; i++) {
        const struct javacore *javacore = model->javacores.items[i];
        const char *file = model->files.items[javacore->file];
        struct table *table = add_table(section, sentence(section, "javacore%zu", i + 1),
                                        sentence(section, "Threads in %s", file), columns);
        for (size_t j = 0; j < javacore->threads.count; j++) {
            const struct java_thread *thread = javacore->threads.items[j];
            ADD_ROW(table, TEXT(thread->name),
                    TEXT(thread->id ? sentence(section, "0x%llx", (unsigned long long)thread->id)
                                    : NULL),
                    TEXT(thread->state), thread->has_cpu_time ? NUMBER(thread->cpu_ns) : UNMEASURED,
                    TEXT(wait_of(section, thread)), TEXT(thread->wait.owner_name),
                    FRAMES(frames_of(section, thread)));
        }
        if (!javacore->has_all_threads)
            add_note(section, "%s may not list every thread.", file);
        section->has_data |= javacore->threads.count > 0;
    }
}
