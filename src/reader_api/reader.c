/* The public face of the reader. */
#include <tdftrace/reader.h>

#include "reader/cursor.h"
#include "reader/message.h"

struct tdft_reader {
    struct trace trace;
    struct cursor *cursor; /* null after a failure, and at the end */
    const struct event *event;
    struct arguments arguments;
    struct sink message;
    bool has_failed;
    char *messages;
    size_t messages_size;
};

tdft_reader *tdft_reader_open(const char *const traces[], const char *const definitions[])
{
    tdft_reader *reader = allocate(1, sizeof *reader);
    reader->message = sink_growing();
    reader->trace.messages = open_memstream(&reader->messages, &reader->messages_size);
    for (size_t i = 0; definitions && definitions[i]; i++)
        reader->has_failed |= !trace_add_definitions(&reader->trace, definitions[i]);
    for (size_t i = 0; traces[i]; i++)
        reader->has_failed |= !trace_add_file(&reader->trace, traces[i]);
    if (!reader->has_failed) {
        trace_finish(&reader->trace);
        reader->cursor = cursor_open(&reader->trace, NULL);
    }
    return reader;
}

void tdft_reader_close(tdft_reader *reader)
{
    if (!reader)
        return;
    cursor_close(reader->cursor);
    if (reader->trace.messages)
        fclose(reader->trace.messages);
    trace_close(&reader->trace);
    sink_free(&reader->message);
    free(reader->messages);
    free(reader);
}

bool tdft_reader_next(tdft_reader *reader)
{
    if (!reader->cursor)
        return false;
    reader->event = cursor_next(reader->cursor);
    if (reader->event) {
        event_decode(reader->event, &reader->arguments);
        return true;
    }
    cursor_close(reader->cursor);
    reader->cursor = NULL;
    trace_warn_about_definitions(&reader->trace);
    return false;
}

enum tdft_read_status tdft_reader_status(const tdft_reader *reader)
{
    if (reader->has_failed)
        return TDFT_READ_FAILED;
    return reader->trace.damage_count > 0 ? TDFT_READ_DAMAGED : TDFT_READ_OK;
}

const char *tdft_reader_messages(tdft_reader *reader)
{
    return reader->trace.messages && fflush(reader->trace.messages) == 0 ? reader->messages : "";
}

int64_t tdft_event_number(const tdft_reader *reader, enum tdft_number_field field)
{
    const struct event *event = reader->event;
    if (!event)
        return -1;
    const struct tracepoint *tracepoint = event->tracepoint;
    const struct process *process = event_process(event);
    switch (field) {
    case TDFT_FIELD_TIME_NS:
        return process_has_dates(process) ? event->time_ns : -1;
    case TDFT_FIELD_PID:
        return process->summary.pid ? (int64_t)process->summary.pid : -1;
    case TDFT_FIELD_THREAD:
        return (int64_t)event_thread(event)->id;
    case TDFT_FIELD_ID:
        return tracepoint ? (int64_t)tracepoint->id : -1;
    case TDFT_FIELD_LEVEL:
        return tracepoint && tracepoint->definition ? tracepoint->definition->level : -1;
    case TDFT_FIELD_LOST_COUNT:
        return !tracepoint && event->lost.events ? (int64_t)event->lost.events : -1;
    }
    return -1;
}

const char *tdft_event_text(tdft_reader *reader, enum tdft_text_field field)
{
    const struct event *event = reader->event;
    if (!event)
        return NULL;
    const struct tracepoint *tracepoint = event->tracepoint;
    switch (field) {
    case TDFT_FIELD_HOST:
        return process_property(event_process(event), "host");
    case TDFT_FIELD_THREAD_NAME:
        return event->writer->text[0] ? event->writer->text : NULL;
    case TDFT_FIELD_COMPONENT:
        return tracepoint ? tracepoint->component->name : NULL;
    case TDFT_FIELD_NAME:
        return tracepoint && tracepoint->definition ? tracepoint->definition->name : NULL;
    case TDFT_FIELD_TYPE:
        return event_type_name(event);
    case TDFT_FIELD_MESSAGE:
        sink_rewind(&reader->message, 0);
        put_message(&reader->message, event, &reader->arguments);
        return sink_string(&reader->message);
    }
    return NULL;
}

bool tdft_event_argument(const tdft_reader *reader, size_t index, struct tdft_value *value)
{
    if (!reader->event || index >= reader->arguments.count)
        return false;
    const struct argument *argument = &reader->event->tracepoint->arguments[index];
    const struct value *stored = &reader->arguments.values[index];
    *value = (struct tdft_value){.name = argument->name};
    if (reader->arguments.fit != FIT_WHOLE ||
        (stored->state != VALUE_WHOLE && stored->state != VALUE_CUT))
        return true;
    if (argument->piece->storage == STORE_TEXT) {
        value->kind = stored->state == VALUE_CUT ? TDFT_VALUE_CUT_TEXT : TDFT_VALUE_TEXT;
        value->text = stored->text.data;
        value->text_size = stored->text.size;
    } else if (argument->piece->storage == STORE_DOUBLE) {
        value->kind = TDFT_VALUE_REAL;
        value->real = stored->real;
    } else {
        enum tdft_value_kind integer_kind =
            argument->piece->is_signed ? TDFT_VALUE_SIGNED : TDFT_VALUE_UNSIGNED;
        value->kind = piece_is_pointer(argument->piece) ? TDFT_VALUE_POINTER : integer_kind;
        value->integer = stored->bits;
    }
    return true;
}
