#include "export/text.h"

#include "analysis/calls.h"
#include "base/escape.h"
#include "export/lines.h"
#include "export/stamp.h"
#include "model/stack.h"

enum {
    ID_WIDTH = 7,
    ADDRESS_WIDTH = 10,
    NAME_WIDTH = 15,
    LABEL_WIDTH = 12,
    INDENT_LIMIT = 100
};

#define PLAIN "\033[0m"
#define FAINT "\033[2m"
#define RED "\033[31m"
#define CYAN "\033[36m"

struct listing {
    struct text_style style;
    bool shows_process;
    struct calls *calls;
};

struct printer {
    struct listing listing;
    struct stamp stamp;
    struct fragments writers;
    struct fragments labels;
    struct sink scratch;
};

static void put_colour(const struct printer *printer, struct sink *out, const char *code)
{
    if (printer->listing.style.colour)
        sink_text(out, code);
}

static void put_column(struct sink *out, const char *text, size_t width)
{
    size_t start = sink_size(out);
    escape_for_terminal(out, slice_of(text));
    sink_repeat(
        out, ' ',
        width - terminal_width(slice_first(slice_skip(sink_slice(out), start), 4 * width), width) +
            1);
}

static void put_writer(const struct printer *printer, struct sink *out,
                       const struct thread_name *writer)
{
    static const char *const colours[] = {"\033[32m", "\033[33m", "\033[34m",
                                          "\033[35m", "\033[92m", "\033[94m"};
    const struct process *process = writer->thread->process;
    put_colour(printer, out, PLAIN);
    put_colour(printer, out, colours[writer->thread->id % 251 % COUNT_OF(colours)]);
    sink_char(out, ' ');
    if (printer->listing.shows_process) {
        const char *host = process_property(process, "host");
        escape_for_terminal(out, slice_of(host ? host : basename(process->path)));
        if (process->summary.pid)
            sink_printf(out, ":%-7u", process->summary.pid);
        sink_char(out, ' ');
    }
    put_column(out, writer->thread->label, process_is_jvm(process) ? ADDRESS_WIDTH : ID_WIDTH);
    put_column(out, writer->text, process_is_jvm(process) ? 2 * NAME_WIDTH : NAME_WIDTH);
    put_colour(printer, out, PLAIN);
}

static void put_label(const struct printer *printer, struct sink *out,
                      const struct tracepoint *tracepoint)
{
    put_colour(printer, out, CYAN);
    put_column(out, tracepoint->label, LABEL_WIDTH);
    if (printer->listing.style.show_names && tracepoint->definition)
        put_column(out, tracepoint->definition->name, (size_t)2 * NAME_WIDTH);
    put_colour(printer, out, PLAIN);
}

static const char *marker_of(const struct tracepoint *tracepoint)
{
    return tracepoint && tracepoint->definition ? type_marker(tracepoint->type) : "! ";
}

static void put_label_and_marker(const struct printer *printer, struct sink *out,
                                 const struct tracepoint *tracepoint, uint32_t depth)
{
    if (tracepoint)
        put_label(printer, out, tracepoint);
    else
        put_column(out, "lost", LABEL_WIDTH);
    sink_repeat(out, ' ', (size_t)2 * (depth < INDENT_LIMIT ? depth : INDENT_LIMIT));
    if (depth > INDENT_LIMIT)
        sink_printf(out, "[depth %u] ", depth);
    if (marker_of(tracepoint)[0] != ' ')
        put_colour(printer, out, RED);
    sink_text(out, marker_of(tracepoint));
    sink_char(out, ' ');
}

/* Not inlined, which keeps the usual line's path short. */
static __attribute__((noinline)) void put_escaped_message(struct printer *printer, struct sink *out,
                                                          const struct event *event)
{
    size_t start = sink_size(out);
    struct arguments arguments;
    event_decode(event, &arguments);
    put_message(out, event, &arguments);
    struct slice message = slice_skip(sink_slice(out), start);
    if (is_plain_text(message))
        return;
    sink_rewind(&printer->scratch, 0);
    sink_put(&printer->scratch, message);
    sink_rewind(out, start);
    escape_for_terminal(out, sink_slice(&printer->scratch));
}

static void put_stack(struct printer *printer, struct sink *out, const struct event *event)
{
    struct arguments arguments;
    struct stack_walk walk;
    event_decode(event, &arguments);
    stack_walk_start(&walk, event, &arguments);
    for (struct frame frame; stack_walk_next(&walk, &frame);) {
        sink_rewind(&printer->scratch, 0);
        put_frame(&printer->scratch, &frame);
        sink_text(out, "    at ");
        escape_for_terminal(out, sink_slice(&printer->scratch));
        sink_char(out, '\n');
    }
}

static void put_line(void *state, struct sink *out, const struct event *event, uint32_t depth)
{
    struct printer *printer = state;
    const struct tracepoint *tracepoint = event->tracepoint;
    put_colour(printer, out, FAINT);
    if (process_has_dates(event_process(event)))
        put_stamp(out, &printer->stamp, event->time_ns);
    else
        sink_printf(out, "tick:%jd", (intmax_t)event->time_ns);

    size_t start = sink_size(out);
    if (!fragment_put(&printer->writers, event->writer->index, out)) {
        put_writer(printer, out, event->writer);
        fragment_keep(&printer->writers, event->writer->index, out, start);
    }
    start = sink_size(out);
    if (!tracepoint || depth > 0) {
        put_label_and_marker(printer, out, tracepoint, depth);
    } else if (!fragment_put(&printer->labels, tracepoint->index, out)) {
        put_label_and_marker(printer, out, tracepoint, 0);
        fragment_keep(&printer->labels, tracepoint->index, out, start);
    }
    if (!tracepoint || !tracepoint->shortcut ||
        !shortcut_render_padded(tracepoint->shortcut, event->payload, out))
        put_escaped_message(printer, out, event);
    if (printer->listing.style.colour && marker_of(tracepoint)[0] != ' ')
        sink_text(out, PLAIN);
    sink_char(out, '\n');
    /* Whoever set the trigger has asked for its stacks already. */
    if (printer->listing.style.show_stacks || event->stack_number)
        put_stack(printer, out, event);
}

static uint32_t depth_of(void *options, const struct event *event)
{
    return (uint32_t)calls_feed(((struct listing *)options)->calls, event).depth;
}

static void *open_printer(const void *options)
{
    struct printer *printer = allocate(1, sizeof *printer);
    printer->listing = *(const struct listing *)options;
    printer->scratch = sink_growing();
    return printer;
}

static void close_printer(void *state)
{
    struct printer *printer = state;
    fragments_free(&printer->writers);
    fragments_free(&printer->labels);
    sink_free(&printer->scratch);
    free(printer);
}

bool export_text(struct trace *trace, const struct filter *filter, struct text_style style, int fd)
{
    struct listing listing = {style, trace->model.processes.count > 1,
                              calls_create((struct call_observer){0})};
    struct line_format format = {&listing, style.indent ? depth_of : NULL, open_printer, put_line,
                                 close_printer};
    bool done = write_lines(trace, filter, &format, fd, NULL);
    calls_warn_if_too_deep(listing.calls, trace);
    calls_destroy(listing.calls);
    return done;
}
