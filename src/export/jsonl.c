/* One JSON object for each event. */
#include "export/export.h"

#include "export/json.h"
#include "export/json_shortcuts.h"
#include "export/lines.h"
#include "export/stamp.h"
#include "model/stack.h"

struct printer {
    struct json json;
    struct json_shortcuts shortcuts;
    struct stamp stamp;
    struct fragments writers;
    struct fragments tracepoints;
    struct fragments files;
};

static void put_writer(struct json *json, struct sink *out, const struct thread_name *writer)
{
    const struct process *process = writer->thread->process;
    sink_text(out, ",\"host\":");
    json_text(json, out, process_property(process, "host"));
    sink_printf(out, process->summary.pid ? ",\"pid\":%u" : ",\"pid\":null", process->summary.pid);
    sink_printf(out, ",\"thread\":\"%s\",\"thread_name\":", writer->thread->label);
    json_text(json, out, writer->text[0] ? writer->text : NULL);
}

static void put_tracepoint(struct json *json, struct sink *out, const struct tracepoint *tracepoint)
{
    const struct tdft_definition *definition = tracepoint->definition;
    sink_text(out, ",\"component\":");
    json_text(json, out, tracepoint->component->name);
    sink_printf(out, ",\"id\":%u,\"name\":", tracepoint->id);
    json_text(json, out, definition ? definition->name : NULL);
    if (definition)
        sink_printf(out, ",\"type\":\"%s\",\"level\":%u,\"args\":", type_name(definition->type),
                    definition->level);
    else
        sink_text(out, ",\"type\":null,\"level\":null,\"args\":");
}

static void put_loss(struct sink *out, const struct event *event)
{
    sink_text(out, ",\"component\":null,\"id\":null,\"name\":null,\"type\":\"Lost\",\"level\":null,"
                   "\"count\":");
    sink_printf(out, event->lost.events ? "%ju,\"args\":" : "null,\"args\":",
                (uintmax_t)event->lost.events);
}

static void put_arguments_and_message(struct json *json, struct sink *out,
                                      const struct event *event)
{
    struct arguments arguments;
    event_decode(event, &arguments);
    json_arguments(json, out, event, &arguments);
    sink_text(out, ",\"message\":");
    json_message(json, out, event, &arguments);
}

static void put_stack(struct json *json, struct sink *out, const struct event *event)
{
    struct arguments arguments;
    event_decode(event, &arguments);
    sink_text(out, ",\"stack\":");
    json_stack(json, out, event, &arguments);
    sink_text(out, "}\n");
}

/* Unlike sink_text, this compiles to a few stores. */
static inline void put_short_text(struct sink *out, const char *text)
{
    out->at = mempcpy(sink_reserve(out), text, strlen(text));
}

static void put_line(void *state, struct sink *out, const struct event *event, uint32_t annotation)
{
    (void)annotation;
    struct printer *printer = state;
    if (process_has_dates(event_process(event))) {
        put_short_text(out, "{\"time\":\"");
        put_stamp(out, &printer->stamp, event->time_ns);
        put_short_text(out, "\",\"time_ns\":");
        put_stamp_as_number(out, &printer->stamp, event->time_ns);
    } else {
        sink_text(out, "{\"time\":null,\"time_ns\":null");
    }
    size_t start = sink_size(out);
    if (!fragment_put(&printer->writers, event->writer->index, out)) {
        put_writer(&printer->json, out, event->writer);
        fragment_keep(&printer->writers, event->writer->index, out, start);
    }
    start = sink_size(out);
    if (!event->tracepoint) {
        put_loss(out, event);
    } else if (!fragment_put(&printer->tracepoints, event->tracepoint->index, out)) {
        put_tracepoint(&printer->json, out, event->tracepoint);
        fragment_keep(&printer->tracepoints, event->tracepoint->index, out, start);
    }
    if (!event->tracepoint || !json_put_arguments_and_message(&printer->shortcuts, out, event))
        put_arguments_and_message(&printer->json, out, event);
    start = sink_size(out);
    if (!fragment_put(&printer->files, event->file, out)) {
        sink_text(out, ",\"file\":");
        json_text(&printer->json, out, event_file(event));
        fragment_keep(&printer->files, event->file, out, start);
    }
    if (event_may_have_stack(event))
        put_stack(&printer->json, out, event);
    else
        put_short_text(out, ",\"stack\":null}\n");
}

static void *open_printer(const void *options)
{
    (void)options;
    struct printer *printer = allocate(1, sizeof *printer);
    json_open(&printer->json);
    return printer;
}

static void close_printer(void *state)
{
    struct printer *printer = state;
    json_close(&printer->json);
    json_shortcuts_free(&printer->shortcuts);
    fragments_free(&printer->writers);
    fragments_free(&printer->tracepoints);
    fragments_free(&printer->files);
    free(printer);
}

bool export_jsonl(const struct export_job *job)
{
    struct line_format format = {.open = open_printer, .put = put_line, .close = close_printer};
    return write_lines(job->trace, job->filter, &format, job->fd, NULL);
}
