/* The objects of the model, each made when a source first meets it. */
#include "reader/source.h"

#include "defs/catalog.h"

const char *process_property(const struct process *process, const char *key)
{
    for (size_t i = 0; i < process->properties.count; i++) {
        if (strcmp(process->properties.items[i].key, key) == 0)
            return process->properties.items[i].value;
    }
    return NULL;
}

void process_set_property(struct trace *trace, struct process *process, struct slice key,
                          struct slice value)
{
    const size_t property_limit = 256;
    char name[64];
    if (!slice_copy(name, sizeof name, key) || process->properties.count == property_limit ||
        process_property(process, name))
        return;
    *VECTOR_PUSH(process->properties) =
        (struct property){arena_copy(&trace->arena, key), arena_copy(&trace->arena, value)};
}

const struct symbol *process_symbol(const struct process *process, uint64_t address,
                                    int64_t time_ns)
{
    const struct symbol *symbols = process->symbols.items;
    size_t low = 0;
    for (size_t high = process->symbols.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (symbols[middle].address < address ||
            (symbols[middle].address == address && symbols[middle].since_ns <= time_ns))
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && symbols[low - 1].address == address ? &symbols[low - 1] : NULL;
}

struct module_view component_view(const struct component *component)
{
    const struct module *module = component->module;
    return (struct module_view){
        .name = component->name,
        .definitions = module ? module->definitions.items : NULL,
        .count = module ? module->definitions.count : 0,
    };
}

struct process *process_create(struct trace *trace, const struct input *input)
{
    struct process *process = arena_allocate(&trace->arena, sizeof *process);
    *process =
        (struct process){.index = trace->processes.count, .path = input->path, .options = ""};
    *VECTOR_PUSH(trace->processes) = process;
    return process;
}

void process_release(struct process *process)
{
    for (size_t i = 0; i < process->components.count; i++)
        free(process->components.items[i]->tracepoints.items);
    free(process->components.items);
    free(process->properties.items);
    free(process->symbols.items);
    HASH_CLEAR(hh, process->threads);
}

struct component *component_create(struct trace *trace, struct process *process, struct slice name,
                                   struct slice container)
{
    struct component *component = arena_allocate(&trace->arena, sizeof *component);
    component->process = process;
    component->name = arena_copy(&trace->arena, name);
    component->container = arena_copy(&trace->arena, container);
    *VECTOR_PUSH(process->components) = component;
    return component;
}

const struct module *trace_find_definitions(struct trace *trace, const struct component *component)
{
    const struct module *module = catalog_find(&trace->catalog, component->name);
    while (!module && !trace->has_given_definitions &&
           trace->searched_inputs < trace->inputs.count) {
        const struct input *input = trace->inputs.items[trace->searched_inputs++];
        if (input->is_first_in_folder)
            catalog_search(&trace->catalog, input->path);
        module = catalog_find(&trace->catalog, component->name);
    }
    return module;
}

static uint8_t plain_size(const struct piece *piece, const struct encoding *encoding)
{
    if (!piece->plain || piece->storage == STORE_DOUBLE)
        return 0;
    return (uint8_t)storage_size(piece->storage, encoding->pointer_size);
}

static void compile_template(struct arena *arena, struct tracepoint *tracepoint)
{
    const struct encoding *encoding = &tracepoint->component->process->encoding;
    struct slice format = slice_of(tracepoint->definition->format);
    size_t count = 0;
    struct piece piece;
    for (struct slice rest = format; template_next(&rest, &piece);)
        count++;
    struct piece *pieces = arena_allocate(arena, count * sizeof *pieces);
    struct argument *arguments = arena_allocate(arena, count * sizeof *arguments);
    struct sink name = sink_growing();
    for (struct slice rest = format; template_next(&rest, &piece);) {
        /* A .dat file may hold what `gen` refuses. The remainder is shown as it stands. */
        if (piece.error || (piece.storage != STORE_NOTHING &&
                            tracepoint->argument_count == TEMPLATE_ARGUMENT_LIMIT)) {
            piece = (struct piece){.literal = slice_between(piece.literal.data, slice_end(format))};
            rest.size = 0;
        }
        pieces[tracepoint->piece_count++] = piece;
        if (piece.storage == STORE_NOTHING)
            continue;
        sink_rewind(&name, 0);
        template_argument_name(format, tracepoint->argument_count, &name);
        arguments[tracepoint->argument_count++] =
            (struct argument){arena_copy(arena, sink_slice(&name)),
                              &pieces[tracepoint->piece_count - 1], plain_size(&piece, encoding)};
    }
    sink_free(&name);
    tracepoint->pieces = pieces;
    tracepoint->arguments = arguments;
    tracepoint->shortcut = shortcut_compile(pieces, tracepoint->piece_count, encoding, arena);
}

const struct tracepoint *component_tracepoint(struct trace *trace, struct component *component,
                                              uint32_t id)
{
    VECTOR_EXTEND(component->tracepoints, (size_t)id + 1);
    if (component->tracepoints.items[id])
        return component->tracepoints.items[id];

    struct sink label = sink_growing();
    sink_text(&label, component->name);
    if (*component->container)
        sink_printf(&label, "(%s)", component->container);
    sink_printf(&label, ".%u", id);
    struct tracepoint *tracepoint = arena_allocate(&trace->arena, sizeof *tracepoint);
    *tracepoint = (struct tracepoint){
        .index = trace->tracepoint_count++,
        .component = component,
        .id = id,
        .type = TYPE_COUNT,
        .label = arena_copy(&trace->arena, sink_slice(&label)),
    };
    sink_free(&label);

    struct module_view view = component_view(component);
    if (id < view.count && view.definitions[id].format) {
        tracepoint->definition = &view.definitions[id];
        tracepoint->type = tracepoint->definition->type;
        compile_template(&trace->arena, tracepoint);
    }
    component->tracepoints.items[id] = tracepoint;
    return tracepoint;
}

static struct thread *find_thread(struct trace *trace, struct process *process, uint64_t id)
{
    struct thread *thread;
    HASH_FIND(hh, process->threads, &id, sizeof id, thread);
    if (thread)
        return thread;
    char label[32];
    snprintf(label, sizeof label, process_is_openj9(process) ? "0x%jx" : "%ju", (uintmax_t)id);
    thread = arena_allocate(&trace->arena, sizeof *thread);
    *thread = (struct thread){trace->threads.count, process, id,
                              .label = arena_copy(&trace->arena, slice_of(label))};
    HASH_ADD(hh, process->threads, id, sizeof id, thread);
    *VECTOR_PUSH(trace->threads) = thread;
    return thread;
}

const struct thread_name *find_writer(struct trace *trace, struct process *process, uint64_t id,
                                      struct slice text)
{
    struct thread *thread = find_thread(trace, process, id);
    text.size = strnlen(text.data, slice_first(text, WRITER_NAME_LIMIT).size);
    char key[sizeof thread->index + WRITER_NAME_LIMIT];
    size_t key_size = sizeof thread->index + text.size;
    memcpy(mempcpy(key, &thread->index, sizeof thread->index), text.data, text.size);

    struct thread_name *name;
    HASH_FIND(hh, trace->names, key, key_size, name);
    if (name)
        return name;
    const char *stored_key = arena_copy(&trace->arena, (struct slice){key, key_size});
    name = arena_allocate(&trace->arena, sizeof *name);
    *name = (struct thread_name){.index = HASH_COUNT(trace->names),
                                 .thread = thread,
                                 .text = stored_key + sizeof thread->index};
    HASH_ADD_KEYPTR(hh, trace->names, stored_key, key_size, name);
    *(thread->last_name ? &thread->last_name->next : &thread->first_name) = name;
    thread->last_name = name;
    return name;
}
