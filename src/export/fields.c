#include "export/fields.h"

#include "model/stack.h"
#include "template/render.h"

const struct column_type event_columns[EVENT_COLUMN_COUNT] = {
    {"time", FIELD_TEXT},      {"time_ns", FIELD_INTEGER}, {"host", FIELD_TEXT},
    {"pid", FIELD_INTEGER},    {"thread", FIELD_TEXT},     {"thread_name", FIELD_TEXT},
    {"component", FIELD_TEXT}, {"id", FIELD_INTEGER},      {"name", FIELD_TEXT},
    {"type", FIELD_TEXT},      {"level", FIELD_INTEGER},   {"args", FIELD_TEXT},
    {"message", FIELD_TEXT},   {"count", FIELD_INTEGER},   {"file", FIELD_TEXT},
    {"stack", FIELD_TEXT},
};

static const struct field null_field = {.type = FIELD_NULL};

void event_row_open(struct event_row *row)
{
    *row = (struct event_row){.text = sink_growing()};
    json_open(&row->json);
}

void event_row_close(struct event_row *row)
{
    json_close(&row->json);
    sink_free(&row->text);
}

static const struct arguments *arguments_of(struct event_row *row)
{
    if (!row->is_decoded)
        event_decode(row->event, &row->arguments);
    row->is_decoded = true;
    return &row->arguments;
}

static struct field spelled_field(const struct event_row *row)
{
    return (struct field){.type = FIELD_TEXT, .text = sink_slice(&row->text)};
}

static struct field writer_field(struct event_row *row, enum event_column column)
{
    const struct event *event = row->event;
    const struct process *process = event_process(event);
    switch (column) {
    case COLUMN_TIME:
        put_stamp(&row->text, &row->stamp, event->time_ns);
        return process_has_dates(process) ? spelled_field(row) : null_field;
    case COLUMN_TIME_NS:
        return process_has_dates(process) ? integer_field(event->time_ns) : null_field;
    case COLUMN_HOST:
        return text_field(process_property(process, "host"));
    case COLUMN_PID:
        return process->summary.pid ? integer_field(process->summary.pid) : null_field;
    case COLUMN_THREAD:
        return text_field(event_thread(event)->label);
    default:
        return text_field(event->writer->text[0] ? event->writer->text : NULL);
    }
}

struct field event_field(struct event_row *row, enum event_column column)
{
    const struct tracepoint *tracepoint = row->event->tracepoint;
    const struct tdft_definition *definition = tracepoint ? tracepoint->definition : NULL;
    sink_rewind(&row->text, 0);
    switch (column) {
    case COLUMN_COMPONENT:
        return text_field(tracepoint ? tracepoint->component->name : NULL);
    case COLUMN_ID:
        return tracepoint ? integer_field(tracepoint->id) : null_field;
    case COLUMN_NAME:
        return text_field(definition ? definition->name : NULL);
    case COLUMN_TYPE:
        return text_field(event_type_name(row->event));
    case COLUMN_LEVEL:
        return definition ? integer_field(definition->level) : null_field;
    case COLUMN_ARGS:
        json_arguments(&row->json, &row->text, row->event, arguments_of(row));
        return definition ? spelled_field(row) : null_field;
    case COLUMN_MESSAGE:
        put_message(&row->text, row->event, arguments_of(row));
        return spelled_field(row);
    case COLUMN_COUNT:
        return !tracepoint && row->event->lost.events
                   ? integer_field((int64_t)row->event->lost.events)
                   : null_field;
    case COLUMN_FILE:
        return text_field(event_file(row->event));
    case COLUMN_STACK:
        if (!event_may_have_stack(row->event) || !event_has_stack(row->event, arguments_of(row)))
            return null_field;
        json_stack(&row->json, &row->text, row->event, &row->arguments);
        return spelled_field(row);
    default:
        return writer_field(row, column);
    }
}

enum field_type argument_type(const struct piece *piece)
{
    if (piece->storage == STORE_TEXT || piece_is_pointer(piece) || piece->letter == 'c')
        return FIELD_TEXT;
    return piece->storage == STORE_DOUBLE ? FIELD_REAL : FIELD_INTEGER;
}

struct field argument_field(struct event_row *row, size_t index)
{
    const struct arguments *arguments = arguments_of(row);
    if (index >= arguments->count || arguments->fit != FIT_WHOLE ||
        arguments->values[index].state > VALUE_CUT)
        return null_field;
    const struct value *value = &arguments->values[index];
    const struct piece *piece = row->event->tracepoint->arguments[index].piece;
    enum field_type type = argument_type(piece);
    if (type == FIELD_INTEGER && (piece->is_signed || value->bits <= INT64_MAX))
        return integer_field((int64_t)value->bits);
    if (type == FIELD_REAL)
        return (struct field){.type = FIELD_REAL, .real = value->real};
    struct piece plain = {.storage = piece->storage,
                          .letter = type == FIELD_INTEGER ? 'u' : piece->letter,
                          .width = AMOUNT_NONE,
                          .precision = AMOUNT_NONE};
    sink_rewind(&row->text, 0);
    spell_as_printf(&row->text, &plain, value);
    return spelled_field(row);
}
