#include "model/tracepoints.h"

static uint8_t plain_size(const struct piece *piece, const struct encoding *encoding)
{
    if (!piece->plain || piece->storage == STORE_DOUBLE)
        return 0;
    return (uint8_t)storage_size(piece->storage, encoding->pointer_size);
}

/* The first release's probes stored their code addresses with a plain %p. */
static enum code_kind code_kind_of(const struct tracepoint *tracepoint, const struct piece *piece)
{
    const char *component = tracepoint->component->name;
    if (piece->code != CODE_NONE || !piece_is_pointer(piece) ||
        !slice_starts_with(slice_of(component), "probe_"))
        return piece->code;
    if (slice_is(piece_label(piece), "caller"))
        return CODE_RETURN;
    return slice_is(piece_label(piece), "pc") ? CODE_ADDRESS : CODE_NONE;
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
        piece.code = code_kind_of(tracepoint, &piece);
        tracepoint->has_code |= piece.code != CODE_NONE;
        tracepoint->ends_with_stack = piece.code == CODE_STACK;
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
    if (!traces_functions(tracepoint->component))
        tracepoint->shortcut = shortcut_compile(pieces, tracepoint->piece_count, encoding, arena);
}

const struct tracepoint *component_tracepoint(struct component *component, uint32_t id)
{
    VECTOR_EXTEND(component->tracepoints, (size_t)id + 1);
    if (component->tracepoints.items[id])
        return component->tracepoints.items[id];

    struct model *model = component->process->model;
    struct sink label = sink_growing();
    sink_text(&label, component->name);
    if (*component->container)
        sink_printf(&label, "(%s)", component->container);
    sink_printf(&label, ".%u", id);
    struct tracepoint *tracepoint = arena_allocate(&model->arena, sizeof *tracepoint);
    *tracepoint = (struct tracepoint){
        .index = model->tracepoint_count++,
        .component = component,
        .id = id,
        .type = TYPE_COUNT,
        .label = arena_copy(&model->arena, sink_slice(&label)),
    };
    sink_free(&label);

    struct module_view view = component_view(component);
    if (id < view.count && view.definitions[id].format) {
        tracepoint->definition = &view.definitions[id];
        tracepoint->type = tracepoint->definition->type;
        compile_template(&model->arena, tracepoint);
    }
    component->tracepoints.items[id] = tracepoint;
    return tracepoint;
}
