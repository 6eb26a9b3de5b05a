#include "export/perfetto/annotations.h"

#include "model/stack.h"

static size_t open_named(struct packets *packets, unsigned field, const char *name)
{
    struct sink *out = &packets->output.pending;
    size_t opened = proto_open(out, field);
    proto_number(out, ANNOTATION_NAME,
                 intern_text(packets, INTERNED_ANNOTATION_NAME, slice_of(name)));
    return opened;
}

static void annotate(struct packets *packets, unsigned field, const char *name, struct field value)
{
    if (value.type == FIELD_NULL)
        return;
    struct sink *out = &packets->output.pending;
    size_t opened = open_named(packets, field, name);
    if (value.type == FIELD_INTEGER)
        proto_number(out, ANNOTATION_INTEGER, (uint64_t)value.integer);
    else if (value.type == FIELD_REAL)
        proto_real(out, ANNOTATION_REAL, value.real);
    else
        proto_text(out, ANNOTATION_TEXT, value.text);
    proto_close(out, opened);
}

static void annotate_arguments(struct packets *packets, struct event_row *row, const char *name)
{
    const struct tracepoint *tracepoint = row->event->tracepoint;
    size_t opened = open_named(packets, EVENT_ANNOTATION, name);
    for (size_t i = 0; i < tracepoint->argument_count; i++)
        annotate(packets, ANNOTATION_MEMBER, tracepoint->arguments[i].name, argument_field(row, i));
    proto_close(&packets->output.pending, opened);
}

/* One text with a line for each frame, so that a stack that recurs is stored once. */
static void annotate_stack(struct packets *packets, struct event_row *row, const char *name)
{
    struct stack_walk walk;
    if (!stack_walk_start(&walk, row->event, &row->arguments))
        return;
    sink_rewind(&row->text, 0);
    for (struct frame frame; stack_walk_next(&walk, &frame);) {
        sink_text(&row->text, sink_size(&row->text) > 0 ? "\n" : "");
        put_frame(&row->text, &frame);
    }
    struct sink *out = &packets->output.pending;
    size_t opened = open_named(packets, EVENT_ANNOTATION, name);
    proto_number(out, ANNOTATION_INTERNED_TEXT,
                 intern_text(packets, INTERNED_ANNOTATION_TEXT, sink_slice(&row->text)));
    proto_close(out, opened);
}

void annotate_event(struct packets *packets, struct event_row *row, bool is_exit)
{
    annotate(packets, EVENT_ANNOTATION, is_exit ? "exit" : "message",
             event_field(row, COLUMN_MESSAGE));
    if (row->arguments.fit != FIT_WHOLE)
        return;
    if (row->arguments.count > 0)
        annotate_arguments(packets, row, is_exit ? "results" : "arguments");
    annotate_stack(packets, row, is_exit ? "exit_stack" : "stack");
}

void annotate_unfinished(struct packets *packets)
{
    size_t opened = open_named(packets, EVENT_ANNOTATION, "unfinished");
    proto_number(&packets->output.pending, ANNOTATION_BOOL, true);
    proto_close(&packets->output.pending, opened);
}
