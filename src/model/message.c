#include "model/message.h"

#include "base/atomic.h"
#include "base/bytes.h"
#include "base/escape.h"
#include "layout/stack_reference.h"
#include "model/places.h"
#include "template/render.h"

static void mark_from(struct arguments *arguments, size_t first, enum value_state state)
{
    for (size_t i = first; i < arguments->count; i++)
        arguments->values[i] = (struct value){.state = (uint8_t)state};
}

static inline bool decode(const struct argument *argument, const struct encoding *encoding,
                          struct argument_cursor *bytes, struct value *value)
{
    if (argument->plain_size > 0)
        return number_decode(argument->plain_size, argument->piece->is_signed, encoding, bytes,
                             value);
    return value_decode(argument->piece, encoding, bytes, value);
}

static void expand_stack(struct arguments *arguments, const struct process *process)
{
    uint64_t word = arguments->stack.size == sizeof word ? load64(arguments->stack.data, false) : 0;
    if (!is_stack_reference(word))
        return;
    uint32_t number = reference_number(word);
    struct slice words =
        number < process->stacks.count ? process->stacks.items[number].words : (struct slice){0};
    size_t skipped = reference_skipped(word) * sizeof word;
    arguments->stack = skipped < words.size ? slice_skip(words, skipped) : (struct slice){0};
    arguments->stack_number = words.size > 0 ? number : 0;
}

bool event_decode(const struct event *event, struct arguments *arguments)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    arguments->fit = FIT_UNDEFINED;
    arguments->count = 0;
    if (!tracepoint || !tracepoint->definition)
        return false;
    size_t count = tracepoint->argument_count;
    arguments->count = count;
    if (event->payload.size == 0 && count > 0) {
        mark_from(arguments, 0, VALUE_NOT_RECORDED);
        arguments->fit = FIT_MINIMAL;
        return false;
    }
    const struct encoding *encoding = &tracepoint->component->process->encoding;
    struct argument_cursor bytes = {(const uint8_t *)event->payload.data,
                                    (const uint8_t *)slice_end(event->payload)};
    size_t done = 0;
    while (done < count &&
           decode(&tracepoint->arguments[done], encoding, &bytes, &arguments->values[done]))
        done++;
    arguments->stack = slice_between((const char *)bytes.at, (const char *)bytes.end);
    bool rest_fits = tracepoint->ends_with_stack
                         ? arguments->stack.size % encoding->pointer_size == 0
                         : arguments->stack.size == 0;
    arguments->stack_number = 0;
    if (done == count && rest_fits) {
        if (tracepoint->ends_with_stack)
            expand_stack(arguments, tracepoint->component->process);
        arguments->fit = FIT_WHOLE;
        return true;
    }
    mark_from(arguments, done, VALUE_MISSING);
    arguments->fit = FIT_MISFIT;
    STORE_RELAXED(tracepoint->component->has_misfits, true);
    return false;
}

static void put_loss(struct sink *out, const struct event *event)
{
    if (event->lost.events > 0)
        sink_printf(out, "%ju event%s lost", (uintmax_t)event->lost.events,
                    event->lost.events == 1 ? "" : "s");
    else if (event->lost.buffers > 0)
        sink_printf(out, "%ju buffer%s of events lost", (uintmax_t)event->lost.buffers,
                    event->lost.buffers == 1 ? "" : "s");
    else
        sink_text(out, "an unknown number of events lost");
}

static void put_bytes(struct sink *out, struct slice bytes)
{
    sink_printf(out, "%zu bytes%s", bytes.size, bytes.size ? ": " : "");
    for (size_t i = 0; i < bytes.size; i++) {
        sink_char(out, "0123456789abcdef"[(uint8_t)bytes.data[i] >> 4]);
        sink_char(out, "0123456789abcdef"[bytes.data[i] & 15]);
    }
}

/* The payload less its NUL or its length. Null data if it has neither. */
static struct slice as_one_string(const struct event *event)
{
    struct slice text = event->payload;
    if (text.size < 2 || !component_is_of_jvm(event->tracepoint->component))
        return (struct slice){0};
    if (event_process(event)->encoding.omr)
        return text.data[text.size - 1] ? (struct slice){0} : slice_first(text, text.size - 1);
    bool has_length = text.size > 2 && load16((const uint8_t *)text.data, false) == text.size - 2;
    return has_length ? slice_skip(text, 2) : (struct slice){0};
}

static bool is_printable(struct slice text)
{
    while (text.size > 0) {
        uint32_t code = 0;
        text = slice_skip(text, utf8_character(text, &code));
        if (code < ' ' && code != '\t' && code != '\n' && code != '\r')
            return false;
    }
    return true;
}

static void put_undefined(struct sink *out, const struct event *event)
{
    const struct component *component = event->tracepoint->component;
    /* Java's application trace stores one finished string, under a name of its own choosing. */
    struct slice text = as_one_string(event);
    if ((!component->module || component->stored.count > 0) && text.data && is_printable(text)) {
        sink_text(out, strcmp(component->name, "ApplicationTrace") == 0 ? "" : "[no definition] ");
        sink_put(out, text);
        return;
    }
    sink_text(out, "[no definition; ");
    put_bytes(out, event->payload);
    sink_char(out, ']');
}

/* A traced function is shown by its name. */
static bool starts_with_function(const struct tracepoint *tracepoint)
{
    return traces_functions(tracepoint->component) && tracepoint->piece_count > 0 &&
           tracepoint->pieces[0].code != CODE_NONE;
}

void put_message(struct sink *out, const struct event *event, const struct arguments *arguments)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    if (!tracepoint) {
        put_loss(out, event);
        return;
    }
    if (tracepoint->shortcut && shortcut_render(tracepoint->shortcut, event->payload, out))
        return;
    if (arguments->fit == FIT_WHOLE && starts_with_function(tracepoint)) {
        struct code_address function = {arguments->values[0].bits, false};
        put_function_name(out, event_code_place(event, function));
        render_pieces(out, tracepoint->pieces + 1, tracepoint->piece_count - 1,
                      arguments->values + 1, spell_as_printf);
    } else if (arguments->fit == FIT_WHOLE || arguments->fit == FIT_MINIMAL) {
        render_pieces(out, tracepoint->pieces, tracepoint->piece_count, arguments->values,
                      spell_as_printf);
    } else if (arguments->fit == FIT_MISFIT) {
        struct arguments unknown = {.count = arguments->count};
        mark_from(&unknown, 0, VALUE_MISSING);
        render_pieces(out, tracepoint->pieces, tracepoint->piece_count, unknown.values,
                      spell_as_printf);
        sink_text(out, " [does not fit the template; ");
        put_bytes(out, event->payload);
        sink_char(out, ']');
    } else {
        put_undefined(out, event);
    }
}

const char *event_type_name(const struct event *event)
{
    if (!event->tracepoint)
        return "Lost";
    return event->tracepoint->definition ? type_name(event->tracepoint->type) : NULL;
}
