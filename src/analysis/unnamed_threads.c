#include "analysis/unnamed_threads.h"

/* Ids are addresses, and get reused. */
static bool always_has_name(const struct life *life, uint64_t id, const char *name)
{
    for (size_t i = 0; i < life->javacores.count; i++) {
        const struct java_thread *seen = javacore_thread(life->javacores.items[i], id);
        if (seen && (!seen->name || strcmp(seen->name, name) != 0))
            return false;
    }
    return true;
}

void name_threads(const struct process *process, const struct javacore *javacore,
                  const struct life *life)
{
    for (struct thread *thread = process->threads; thread; thread = thread->hh.next) {
        struct thread_name *name = thread->first_name;
        if (!name || name != thread->last_name || strcmp(name->text, UNNAMED_THREAD) != 0)
            continue;
        const struct java_thread *seen = javacore_thread(javacore, thread->id);
        if (seen && seen->name && always_has_name(life, thread->id, seen->name))
            name->text = seen->name;
    }
}
