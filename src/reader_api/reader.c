/* The public face of the reader. */
#include <tdftrace/reader.h>

#include "model/message.h"
#include "reader/cursor.h"
#include "reader/warnings.h"

#define NO_MEMORY "tdftrace: out of memory\n"

struct tdft_reader {
    struct trace trace;
    struct cursor *cursor;
    const struct event *event;
    struct arguments arguments;
    struct sink message;
    bool is_reading;
    bool has_failed;
    bool lacks_memory;
    char *messages;
    size_t messages_size;
};

/* Stands in where there is no memory even for a reader. Nothing ever changes it. */
static tdft_reader no_reader = {.has_failed = true, .lacks_memory = true};

static bool attempt(tdft_reader *reader, void (*work)(void *context), void *context)
{
    if (try_with_memory(work, context))
        return true;
    reader->has_failed = reader->lacks_memory = true;
    reader->is_reading = false;
    reader->event = NULL;
    return false;
}

struct opening {
    tdft_reader *reader;
    const char *const *traces;
    const char *const *definitions;
};

static void open_files(void *context)
{
    const struct opening *opening = context;
    tdft_reader *reader = opening->reader;
    reader->message = sink_growing();
    reader->trace.log.stream = open_memstream(&reader->messages, &reader->messages_size);
    if (!reader->trace.log.stream)
        out_of_memory();
    for (size_t i = 0; opening->definitions && opening->definitions[i]; i++)
        reader->has_failed |= !trace_add_definitions(&reader->trace, opening->definitions[i]);
    for (size_t i = 0; opening->traces[i]; i++)
        reader->has_failed |= !trace_add_file(&reader->trace, opening->traces[i]);
    if (reader->has_failed)
        return;
    trace_finish(&reader->trace);
    reader->cursor = cursor_open(&reader->trace, NULL);
    reader->is_reading = true;
}

tdft_reader *tdft_reader_open(const char *const traces[], const char *const definitions[])
{
    tdft_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return &no_reader;
    attempt(reader, open_files, &(struct opening){reader, traces, definitions});
    return reader;
}

void tdft_reader_close(tdft_reader *reader)
{
    if (!reader || reader == &no_reader)
        return;
    cursor_close(reader->cursor);
    if (reader->trace.log.stream)
        fclose(reader->trace.log.stream);
    trace_close(&reader->trace);
    sink_free(&reader->message);
    free(reader->messages);
    free(reader);
}

static void move_on(void *context)
{
    tdft_reader *reader = context;
    reader->event = cursor_next(reader->cursor);
    reader->is_reading = reader->event != NULL;
    if (reader->event)
        event_decode(reader->event, &reader->arguments);
    else
        warn_about_definitions(&reader->trace);
}

bool tdft_reader_next(tdft_reader *reader)
{
    return reader->is_reading && attempt(reader, move_on, reader) && reader->event;
}

enum tdft_read_status tdft_reader_status(const tdft_reader *reader)
{
    if (reader->has_failed)
        return TDFT_READ_FAILED;
    return reader->trace.log.damage_count > 0 ? TDFT_READ_DAMAGED : TDFT_READ_OK;
}

const char *tdft_reader_messages(tdft_reader *reader)
{
    bool is_whole = !reader->lacks_memory && fflush(reader->trace.log.stream) == 0 &&
                    !ferror(reader->trace.log.stream) && reader->messages;
    return is_whole ? reader->messages : NO_MEMORY;
}

static void spell_message(void *context)
{
    tdft_reader *reader = context;
    sink_rewind(&reader->message, 0);
    put_message(&reader->message, reader->event, &reader->arguments);
    sink_string(&reader->message);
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
    case TDFT_FIELD_STEADY_NS:
        return process_has_dates(process) ? event->steady_ns : -1;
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
    case TDFT_FIELD_FILE:
        return event_file(event);
    case TDFT_FIELD_MESSAGE:
        return attempt(reader, spell_message, reader) ? reader->message.begin : NULL;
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
