#include "reports/jit/compilations.h"

static struct compiler_thread *thread_of(struct compilations *all, const struct event *event)
{
    return VECTOR_AT(all->threads, event_thread(event)->index);
}

static const struct name *find_method(struct compilations *all, struct slice method)
{
    all->methods.record_size = sizeof(struct compiled_method);
    return name_table_find(&all->methods, method);
}

/* The JIT tries again by other means, as when a method's AOT code turns out not to fit. */
static void count_retry(struct compilations *all, const struct compiler_thread *thread,
                        const struct name *name)
{
    if (thread->failed != name)
        return;
    ((struct compiled_method *)name->record)->retried++;
    all->retried++;
}

void compilation_begins(struct compilations *all, const struct event *event, struct slice method)
{
    const struct name *name = find_method(all, method);
    struct compiler_thread *thread = thread_of(all, event);
    count_retry(all, thread, name);
    *thread = (struct compiler_thread){
        .begun = name, .writer = event->writer, .begun_ns = event->time_ns};
}

/* Old JVMs give no reason, so there it shows only as a method's second body. */
static bool is_recompilation(struct compilations *all, const struct event *event,
                             const struct compilation *compilation, const struct name *method)
{
    if (compilation->reason)
        return compilation->reason != '-';
    const uint64_t body[] = {event_process(event)->index, compilation->key, method->index};
    size_t known = all->bodies.all.count;
    name_table_find(&all->bodies, BYTES_OF(body));
    return all->bodies.all.count == known && !compilation->is_aot_load;
}

void compilation_ends(struct compilations *all, const struct event *event,
                      const struct compilation *compilation)
{
    const struct name *name = find_method(all, compilation->method);
    struct compiled_method *method = name->record;
    method->compilations++;
    method->ns += (double)compilation->ns;
    method->last_level =
        group_time(&all->by_level, compilation->level.text, NULL, compilation->ns)->parts[0];
    if (compilation->is_aot_load) {
        all->aot_loads++;
    } else {
        all->count++;
        all->ns += (double)compilation->ns;
    }
    if (is_recompilation(all, event, compilation, name)) {
        const char letter[] = {compilation->reason, '\0'};
        group_time(&all->by_reason, letter, NULL, compilation->ns);
        method->recompilations++;
        all->recompilations++;
    }
    struct compiler_thread *thread = thread_of(all, event);
    count_retry(all, thread, name);
    *thread = (struct compiler_thread){0};
}

void compilation_fails(struct compilations *all, const struct event *event, struct slice method,
                       int64_t code)
{
    const struct name *name = find_method(all, method);
    struct compiled_method *tally = name->record;
    tally->failures++;
    tally->last_failure_code = code;
    all->failures++;
    struct compiler_thread *thread = thread_of(all, event);
    count_retry(all, thread, name);
    *thread = (struct compiler_thread){.failed = name};
}

void compilations_note_loss(struct compilations *all, const struct event *loss)
{
    *thread_of(all, loss) = (struct compiler_thread){0};
}

void compilations_free(struct compilations *all)
{
    groups_free(&all->by_level);
    groups_free(&all->by_reason);
    name_table_free(&all->methods);
    name_table_free(&all->bodies);
    free(all->threads.items);
}
