#include "model/stack.h"

const struct code_place *event_code_place(const struct event *event, struct code_address address)
{
    const struct process *process = event_process(event);
    /* The map guards its own cache, which is all that a look-up changes. */
    return code_map_find((struct code_map *)&process->code, process->model->namer, address,
                         elapsed_ns(process->clock->base_ns, event->steady_ns));
}

bool event_has_stack(const struct event *event, const struct arguments *arguments)
{
    if (arguments->fit != FIT_WHOLE || !event->tracepoint->has_code)
        return false;
    /* An empty %K looks the same as one that was not recorded. */
    bool has_address = arguments->stack.size > 0;
    for (size_t i = 0; !has_address && i < arguments->count; i++)
        has_address = event->tracepoint->arguments[i].piece->code != CODE_NONE;
    return has_address;
}

bool stack_walk_start(struct stack_walk *walk, const struct event *event,
                      const struct arguments *arguments)
{
    bool has_stack = event_has_stack(event, arguments);
    *walk = (struct stack_walk){.event = has_stack ? event : NULL, .arguments = arguments};
    return has_stack;
}

static bool next_address(struct stack_walk *walk, struct code_address *address)
{
    const struct arguments *arguments = walk->arguments;
    while (walk->next_argument < arguments->count) {
        size_t i = walk->next_argument++;
        enum code_kind kind = walk->event->tracepoint->arguments[i].piece->code;
        if (kind != CODE_NONE) {
            *address = (struct code_address){arguments->values[i].bits, kind == CODE_RETURN};
            return true;
        }
    }
    if (walk->next_offset >= arguments->stack.size)
        return false;
    const struct encoding *encoding = &event_process(walk->event)->encoding;
    const uint8_t *word = (const uint8_t *)arguments->stack.data + walk->next_offset;
    *address = (struct code_address){
        load_unsigned(word, encoding->pointer_size, encoding->big_endian), true};
    walk->next_offset += encoding->pointer_size;
    return true;
}

struct frame frame_at(const struct code_place *place)
{
    const struct source_frames *frames = &place->name.frames;
    return (struct frame){frames->count > 0 ? frames->items[0] : (struct source_frame){0}, place};
}

bool stack_walk_next(struct stack_walk *walk, struct frame *frame)
{
    if (walk->place && walk->next_inlined < walk->place->name.frames.count) {
        *frame = (struct frame){walk->place->name.frames.items[walk->next_inlined++], walk->place};
        return true;
    }
    struct code_address address;
    if (!walk->event || !next_address(walk, &address))
        return false;
    walk->place = event_code_place(walk->event, address);
    walk->next_inlined = 1;
    *frame = frame_at(walk->place);
    return true;
}

void put_frame_name(struct sink *out, const struct frame *frame)
{
    const struct code_place *place = frame->place;
    if (frame->source.function)
        sink_text(out, frame->source.function);
    else if (place->name.object)
        sink_printf(out, "%s+0x%jx", basename(place->name.object),
                    (uintmax_t)(place->key - place->name.bias));
    else
        sink_printf(out, "0x%jx", (uintmax_t)place->key);
}

void put_frame(struct sink *out, const struct frame *frame)
{
    put_frame_name(out, frame);
    if (frame->source.line)
        sink_printf(out, " (%s)", frame->source.line);
}
