#include "model/building.h"

#include "model/gc_log.h"
#include "model/javacore.h"
#include "model/method_names.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PROPERTY_LIMIT = 256
};

uint32_t model_add_file(struct model *model, const char *name)
{
    *VECTOR_PUSH(model->files) = name;
    return (uint32_t)(model->files.count - 1);
}

static void process_free(struct process *process)
{
    for (size_t i = 0; i < process->components.count; i++)
        free(process->components.items[i]->tracepoints.items);
    free(process->components.items);
    free(process->properties.items);
    for (size_t i = 0; i < process->ledgers.count; i++)
        free(process->ledgers.items[i].body);
    free(process->ledgers.items);
    free(process->stacks.items);
    code_map_free(&process->code);
    HASH_CLEAR(hh, process->threads);
}

void model_free(struct model *model)
{
    for (size_t i = 0; i < model->processes.count; i++)
        process_free(model->processes.items[i]);
    for (size_t i = 0; i < model->javacores.count; i++)
        javacore_destroy(model->javacores.items[i]);
    for (size_t i = 0; i < model->gc_logs.count; i++)
        gc_log_destroy(model->gc_logs.items[i]);
    for (size_t i = 0; i < model->method_names.count; i++)
        method_names_destroy(model->method_names.items[i]);
    HASH_CLEAR(hh, model->names);
    module_list_free(&model->catalog);
    module_list_free(&model->known);
    module_list_free(&model->completed);
    name_table_free(&model->searched_paths);
    free(model->definition_files.items);
    free(model->javacores.items);
    free(model->gc_logs.items);
    free(model->method_names.items);
    free(model->files.items);
    free(model->processes.items);
    free(model->threads.items);
    free(model->strands.items);
    free(model->clocks.items);
    arena_free(&model->arena);
    *model = (struct model){0};
}

static const struct clock *find_clock(struct model *model, struct slice boot, int64_t base_ns)
{
    for (size_t i = 0; i < model->clocks.count; i++) {
        if (slice_equals(slice_of(model->clocks.items[i]->boot), boot))
            return model->clocks.items[i];
    }
    struct clock *clock = arena_allocate(&model->arena, sizeof *clock);
    *clock = (struct clock){model->clocks.count, arena_copy(&model->arena, boot), base_ns};
    return *VECTOR_PUSH(model->clocks) = clock;
}

struct process *process_create(struct model *model, const char *path)
{
    struct process *process = arena_allocate(&model->arena, sizeof *process);
    *process = (struct process){
        .index = model->processes.count,
        .model = model,
        .path = path,
        .clock = find_clock(model, slice_of(""), 0),
        .options = "",
        .history = "",
    };
    code_map_init(&process->code);
    return *VECTOR_PUSH(model->processes) = process;
}

void process_set_clock(struct process *process, struct slice boot, int64_t wall_offset_ns)
{
    process->clock = find_clock(process->model, boot, wall_offset_ns);
    process->start_offset_ns = elapsed_ns(process->clock->base_ns, wall_offset_ns);
}

void process_set_property(struct process *process, struct slice key, struct slice value)
{
    struct arena *arena = &process->model->arena;
    char name[64];
    if (!slice_copy(name, sizeof name, key) || process->properties.count == PROPERTY_LIMIT ||
        process_property(process, name))
        return;
    struct property property = {arena_copy(arena, key), arena_copy(arena, value)};
    *VECTOR_PUSH(process->properties) = property;
}

struct component *component_create(struct process *process, struct slice name,
                                   struct slice container)
{
    struct arena *arena = &process->model->arena;
    struct component *component = arena_allocate(arena, sizeof *component);
    component->process = process;
    component->name = arena_copy(arena, name);
    component->container = arena_copy(arena, container);
    return *VECTOR_PUSH(process->components) = component;
}

struct thread *find_thread(struct process *process, uint64_t id)
{
    struct model *model = process->model;
    struct thread *thread;
    HASH_FIND(hh, process->threads, &id, sizeof id, thread);
    if (thread)
        return thread;
    char label[32];
    snprintf(label, sizeof label, process_is_jvm(process) ? "0x%jx" : "%ju", (uintmax_t)id);
    thread = arena_allocate(&model->arena, sizeof *thread);
    *thread = (struct thread){model->threads.count, process, id,
                              .label = arena_copy(&model->arena, slice_of(label))};
    HASH_ADD(hh, process->threads, id, sizeof id, thread);
    *VECTOR_PUSH(model->threads) = thread;
    return thread;
}

static const struct thread_name *find_name(struct model *model, struct thread *thread,
                                           struct slice text)
{
    text.size = strnlen(text.data, slice_first(text, WRITER_NAME_LIMIT).size);
    char key[sizeof thread->index + WRITER_NAME_LIMIT];
    size_t key_size = sizeof thread->index + text.size;
    memcpy(mempcpy(key, &thread->index, sizeof thread->index), text.data, text.size);

    struct thread_name *name;
    HASH_FIND(hh, model->names, key, key_size, name);
    if (name)
        return name;
    const char *stored_key = arena_copy(&model->arena, (struct slice){key, key_size});
    name = arena_allocate(&model->arena, sizeof *name);
    *name = (struct thread_name){.index = HASH_COUNT(model->names),
                                 .thread = thread,
                                 .text = stored_key + sizeof thread->index};
    HASH_ADD_KEYPTR(hh, model->names, stored_key, key_size, name);
    *(thread->last_name ? &thread->last_name->next : &thread->first_name) = name;
    thread->last_name = name;
    return name;
}

const struct thread_name *find_writer(struct process *process, uint64_t id, struct slice text)
{
    struct thread *thread = find_thread(process, id);
    const struct thread_name *name = find_name(process->model, thread, text);
    if (name->text[0] || !thread->current_name)
        thread->current_name = name;
    return name;
}
