#include "decoders/tdft/code_records.h"

#include "layout/records.h"

static const char *take_text(struct process *process, struct slice *payload)
{
    return arena_copy(&process->model->arena, slice_take_until(payload, '\0'));
}

static const char *take_text_or_null(struct process *process, struct slice *payload)
{
    const char *text = take_text(process, payload);
    return *text ? text : NULL;
}

bool read_mapping(struct process *process, struct slice payload)
{
    struct mapping mapping = {0};
    if (!payload_take(&payload, &mapping.stored, sizeof mapping.stored))
        return false;
    mapping.path = take_text(process, &payload);
    mapping.build_id = take_text(process, &payload);
    *VECTOR_PUSH(process->code.mappings) = mapping;
    return true;
}

static struct source_frames take_frames(struct process *process, struct slice *payload,
                                        size_t count)
{
    struct source_frame *frames = arena_allocate(&process->model->arena, count * sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        frames[i].function = take_text_or_null(process, payload);
        frames[i].line = take_text_or_null(process, payload);
    }
    return (struct source_frames){frames, count};
}

bool read_code_name(struct process *process, struct slice payload)
{
    struct code_name_record stored;
    if (!payload_take(&payload, &stored, sizeof stored))
        return false;
    struct code_name name = {stored.address, stored.since_ns, stored.bias,
                             .object = take_text_or_null(process, &payload)};
    size_t strings = 0;
    for (size_t i = 0; i < payload.size; i++)
        strings += payload.data[i] == '\0';
    name.frames = take_frames(process, &payload, strings / 2);
    *VECTOR_PUSH(process->code.stored) = name;
    return true;
}

bool read_symbol(struct process *process, struct slice payload)
{
    struct symbol_record stored;
    if (!payload_take(&payload, &stored, sizeof stored))
        return false;
    struct code_name name = {stored.address, stored.since_ns,
                             .frames = take_frames(process, &payload, 1)};
    name.object = take_text_or_null(process, &payload);
    /* Where it knew no function, that release stored "[object]" or "object+0xOFFSET". */
    const char *function = slice_of(name.frames.items[0].function).data;
    const char *plus = strrchr(function, '+');
    uint64_t offset = 0;
    if (plus && slice_to_number(slice_of(plus + 1), &offset))
        name.bias = name.address - offset;
    if (offset > 0 || *function == '[')
        ((struct source_frame *)name.frames.items)->function = NULL;
    *VECTOR_PUSH(process->code.first_release) = name;
    return true;
}
