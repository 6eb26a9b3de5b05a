#include "model/stack.h"

static bool has_added_stack(const struct event *event)
{
    if (event->stack_number == 0)
        return false;
    const struct process *process = event_process(event);
    return event->stack_number < process->stacks.count &&
           process->stacks.items[event->stack_number].words.size > 0;
}

bool event_has_stack(const struct event *event, const struct arguments *arguments)
{
    if (has_added_stack(event))
        return true;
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
    *walk = (struct stack_walk){0};
    if (!event_has_stack(event, arguments))
        return false;
    const struct process *process = event_process(event);
    if (has_added_stack(event)) {
        stack_walk_stored(walk, process, event->stack_number);
        walk->may_be_in_writer = true;
        return true;
    }
    /* The objects of a stored stack were noted when it was stored, and not for each event. */
    int64_t time_ns = arguments->stack_number
                          ? process->stacks.items[arguments->stack_number].time_ns
                          : stored_time(event);
    stack_walk_words(walk, process, (struct stored_stack){time_ns, arguments->stack});
    walk->event_ns = stored_time(event);
    walk->tracepoint = event->tracepoint;
    walk->arguments = arguments;
    return true;
}

void stack_walk_words(struct stack_walk *walk, const struct process *process,
                      struct stored_stack stack)
{
    *walk =
        (struct stack_walk){.process = process, .stored_ns = stack.time_ns, .words = stack.words};
}

bool stack_walk_stored(struct stack_walk *walk, const struct process *process, uint32_t number)
{
    *walk = (struct stack_walk){0};
    if (number < process->stacks.count)
        stack_walk_words(walk, process, process->stacks.items[number]);
    return walk->words.size > 0;
}

static bool next_address(struct stack_walk *walk, struct code_address *address)
{
    const struct arguments *arguments = walk->arguments;
    while (arguments && walk->next_argument < arguments->count) {
        size_t i = walk->next_argument++;
        enum code_kind kind = walk->tracepoint->arguments[i].piece->code;
        if (kind != CODE_NONE) {
            *address = (struct code_address){arguments->values[i].bits, kind == CODE_RETURN};
            return true;
        }
    }
    const struct encoding *encoding = &walk->process->encoding;
    if (walk->words.size < encoding->pointer_size)
        return false;
    const uint8_t *word = (const uint8_t *)walk->words.data;
    *address = (struct code_address){
        load_unsigned(word, encoding->pointer_size, encoding->big_endian), !walk->starts_with_pc};
    walk->starts_with_pc = false;
    walk->words = slice_skip(walk->words, encoding->pointer_size);
    return true;
}

struct frame frame_at(const struct code_place *place)
{
    const struct source_frames *frames = &place->name.frames;
    return (struct frame){frames->count > 0 ? frames->items[0] : (struct source_frame){0}, place};
}

static bool take_frame(struct stack_walk *walk, struct frame *frame)
{
    if (walk->place && walk->next_inlined < walk->place->name.frames.count) {
        *frame = (struct frame){walk->place->name.frames.items[walk->next_inlined++], walk->place};
        return true;
    }
    struct code_address address;
    size_t words_before = walk->words.size;
    if (!walk->process || !next_address(walk, &address))
        return false;
    bool is_argument = walk->words.size == words_before;
    walk->place =
        find_place(walk->process, address, is_argument ? walk->event_ns : walk->stored_ns);
    walk->next_inlined = 1;
    *frame = frame_at(walk->place);
    return true;
}

/* Generated code is part of the program, so only its names tell it apart. */
static bool is_generated(const struct frame *frame)
{
    struct slice name = slice_of(frame->source.function ? frame->source.function : "");
    /* That of a template starts with its result. */
    slice_take_prefix(&name, "void ");
    return slice_starts_with(name, "tdft_");
}

bool stack_walk_next(struct stack_walk *walk, struct frame *frame)
{
    while (take_frame(walk, frame)) {
        walk->may_be_in_writer = walk->may_be_in_writer && is_generated(frame);
        if (!walk->may_be_in_writer)
            return true;
    }
    return false;
}

void put_frame_name(struct sink *out, const struct frame *frame)
{
    if (frame->source.function)
        sink_text(out, frame->source.function);
    else
        put_unnamed_place(out, frame->place);
}

void put_short_frame(struct sink *out, const struct frame *frame, size_t longest_name)
{
    size_t start = sink_size(out);
    put_frame_name(out, frame);
    if (sink_size(out) - start > longest_name) {
        sink_rewind(out, start + longest_name);
        sink_text(out, "...");
    }
    if (frame->source.line)
        sink_printf(out, " (%s)", frame->source.line);
}

void put_frame(struct sink *out, const struct frame *frame)
{
    put_short_frame(out, frame, SIZE_MAX);
}
