#include "compat/traceformat/listing.h"

#include "base/escape.h"
#include "export/lines.h"
#include "model/message.h"

enum {
    LABEL_WIDTH = 19,
    TYPE_WIDTH = 10,
    THREAD_CHANGED = 1,
    DEPTH_SHIFT = 1,
    DEPTH_LIMIT = 10000
};

struct progress {
    struct listing *listing;
    const struct thread *last_thread;
    VECTOR(uint32_t) depths;
};

struct printer {
    struct time_style time;
    bool is_for_terminal;
    struct fragments threads;
    struct fragments labels;
};

void put_thread_id(struct sink *out, const struct trc_header *header, uint64_t id)
{
    sink_printf(out, "0x%0*jx", 2 * (int)header->pointer_size, (uintmax_t)id);
}

static uint32_t annotate(void *options, const struct event *event)
{
    struct progress *progress = options;
    if (!event->tracepoint) {
        progress->listing->losses++;
        return 0;
    }
    uint32_t changed = progress->last_thread != event_thread(event) ? THREAD_CHANGED : 0;
    progress->last_thread = event_thread(event);
    if (!progress->listing->indent)
        return changed;
    uint32_t *depth = VECTOR_AT(progress->depths, event_thread(event)->index);
    *depth -= type_is_exit(event->tracepoint->type) && *depth > 0;
    uint32_t shown = *depth < DEPTH_LIMIT ? *depth : DEPTH_LIMIT;
    *depth += type_is_entry(event->tracepoint->type);
    return changed | shown << DEPTH_SHIFT;
}

static void put_label(struct sink *out, const struct tracepoint *tracepoint)
{
    static const char *const types[] = {"Event", "Exception", "Entry", "Entry", "Exit",
                                        "Exit",  "Mem",       "Mem",   "Debug", "Debug",
                                        "Perf",  "Perf",      "Assert"};
    const char *unknown = tracepoint->component->module ? "ERROR" : "AppTrace";
    size_t start = sink_size(out);
    repair_utf8(out, slice_of(tracepoint->label));
    sink_pad_right(out, start, LABEL_WIDTH);
    sink_printf(out, " %-*s", TYPE_WIDTH,
                tracepoint->definition ? types[tracepoint->type] : unknown);
}

static void put_undefined(struct sink *out, const struct event *event)
{
    const struct component *component = event->tracepoint->component;
    struct slice bytes = event->payload;
    if (component->module) {
        sink_text(out, "This tracepoint's format string was not available in dat file.");
    } else if (strcmp(component->name, "ApplicationTrace") == 0) {
        repair_utf8(out, bytes.size ? slice_take_until(&bytes, '\0') : slice_of("???"));
    } else if (bytes.size == 0) {
        sink_text(out, "trace point not present in dat file");
    } else {
        sink_text(out, "raw parameter data [");
        repair_utf8(out, bytes);
        sink_char(out, ']');
    }
}

static void put_defined(struct sink *out, const struct event *event)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    const char *marker = tracepoint->component->module->details.items[tracepoint->id].marker;
    sink_text(out, marker ? marker : type_marker(tracepoint->type));
    struct arguments arguments;
    event_decode(event, &arguments);
    render_pieces(out, tracepoint->pieces, tracepoint->piece_count, arguments.values,
                  spell_as_traceformat);
}

static void escape_from(struct sink *out, size_t start)
{
    struct sink raw = sink_growing();
    sink_put(&raw, slice_skip(sink_slice(out), start));
    sink_rewind(out, start);
    escape_for_terminal(out, sink_slice(&raw));
    sink_free(&raw);
}

static void put_line(void *state, struct sink *out, const struct event *event, uint32_t annotation)
{
    struct printer *printer = state;
    if (!event->tracepoint)
        return;
    size_t line_start = sink_size(out);
    put_reference_time(out, &printer->time, event->ticks);
    sink_bytes(out, annotation & THREAD_CHANGED ? " *" : "  ", 2);
    size_t start = sink_size(out);
    if (!fragment_put(&printer->threads, event->writer->index, out)) {
        put_thread_id(out, printer->time.header, event_thread(event)->id);
        sink_char(out, ' ');
        fragment_keep(&printer->threads, event->writer->index, out, start);
    }
    start = sink_size(out);
    if (!fragment_put(&printer->labels, event->tracepoint->index, out)) {
        put_label(out, event->tracepoint);
        fragment_keep(&printer->labels, event->tracepoint->index, out, start);
    }
    sink_repeat(out, ' ', (size_t)2 * (annotation >> DEPTH_SHIFT));
    start = sink_size(out);
    if (event->tracepoint->definition)
        put_defined(out, event);
    else
        put_undefined(out, event);
    if (sink_size(out) > start && out->begin[start] == '*')
        sink_pad_left(out, start, sink_size(out) - start + 1, ' ');
    if (printer->is_for_terminal)
        escape_from(out, line_start);
    sink_char(out, '\n');
}

static void *open_printer(const void *options)
{
    struct printer *printer = allocate(1, sizeof *printer);
    const struct listing *listing = ((const struct progress *)options)->listing;
    printer->time = listing->time;
    printer->is_for_terminal = listing->is_for_terminal;
    return printer;
}

static void close_printer(void *state)
{
    struct printer *printer = state;
    fragments_free(&printer->threads);
    fragments_free(&printer->labels);
    free(printer);
}

bool write_listing(struct trace *trace, const struct filter *filter, struct listing *listing,
                   int fd, uint64_t *count)
{
    struct progress progress = {.listing = listing};
    struct line_format format = {&progress, annotate, open_printer, put_line, close_printer};
    bool done = write_lines(trace, filter, &format, fd, count);
    *count -= listing->losses;
    free(progress.depths.items);
    return done;
}
