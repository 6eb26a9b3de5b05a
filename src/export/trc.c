/* OpenJ9's format, written the simplest valid way: streamed, with a nanosecond counter. */
#include "export/export.h"

#include "analysis/coverage.h"
#include "analysis/repeats.h"
#include "decoders/openj9/writing.h"
#include "defs/catalog.h"
#include "export/output.h"
#include "export/trc_arguments.h"

#include <errno.h>

enum {
    RECORD_SIZE = 8192,
    BUFFERED_LIMIT = 32 << 20,
    NO_ENTRY = -1
};

struct buffer {
    const struct thread_name *writer; /* null while empty */
    struct sink data;
    uint64_t last_ticks;
    uint64_t write_ms;
};

struct trc {
    struct output output;
    struct encoding encoding;
    uint64_t start_ms;
    bool is_partial;
    bool has_functions;
    VECTOR(struct buffer) buffers; /* by thread */
    size_t buffered;
    struct sink entry;
};

static void put(const struct trc *trc, struct sink *out, uint64_t value, size_t size)
{
    trc_put_integer(out, value, size, trc->encoding.big_endian);
}

static void put_header(struct trc *trc, const struct process *process)
{
    struct trc_header header = {
        .record_size = RECORD_SIZE,
        .big_endian = trc->encoding.big_endian,
        .is_external = true,
        .mark = trc->is_partial ? TRC_MARK_PARTIAL : 0,
        .start_ticks = trc->start_ms * NS_PER_MS,
        .start_ms = trc->start_ms,
        .generations = 1,
        .pointer_size = trc->encoding.pointer_size,
        .service = process_property(process, process_is_jvm(process) ? "runtime" : "command"),
        .startup_options = process_property(process, "runtime_options"),
        .trace_options = process->options,
    };
    if (process->trc) {
        header.architecture = process->trc->architecture;
        header.subtype = process->trc->subtype;
        header.processors = process->trc->processors;
    }
    trc_put_header(&trc->output.pending, &header);
}

static size_t data_start(const struct thread_name *writer)
{
    return TRC_RECORD_HEADER_SIZE + strlen(writer->text) + 1;
}

/* `last` is the position in `data` of the final byte of its last whole entry. */
static void put_record(struct trc *trc, struct buffer *buffer, struct slice data, ptrdiff_t last)
{
    struct sink *out = &trc->output.pending;
    const struct thread *thread = buffer->writer->thread;
    size_t first = data_start(buffer->writer);
    uint64_t ms = buffer->last_ticks / NS_PER_MS + 1;
    buffer->write_ms = ms > buffer->write_ms ? ms : buffer->write_ms;
    /* Threads of different processes must not share an id. */
    const uint64_t fields[] = {buffer->last_ticks,
                               buffer->last_ticks,
                               buffer->write_ms * NS_PER_MS,
                               buffer->write_ms,
                               thread->id ^ (uint64_t)thread->process->index << 48,
                               0,
                               0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(trc, out, fields[i], 8);
    put(trc, out, first, 4);
    put(trc, out, last == NO_ENTRY ? UINT32_MAX : first + (size_t)last, 4);
    sink_bytes(out, buffer->writer->text, first - TRC_RECORD_HEADER_SIZE);
    sink_put(out, data);
    sink_repeat(out, '\0', RECORD_SIZE - first - data.size);
    output_keep_up(&trc->output);
}

/* A buffer holds more than a record only if it has one entry, which then spans several. */
static void flush(struct trc *trc, struct buffer *buffer)
{
    if (!buffer->writer)
        return;
    size_t room = RECORD_SIZE - data_start(buffer->writer);
    struct slice rest = sink_slice(&buffer->data);
    for (ptrdiff_t last = 0; rest.size > room; last = NO_ENTRY, rest = slice_skip(rest, room))
        put_record(trc, buffer, slice_first(rest, room), last);
    put_record(trc, buffer, rest, (ptrdiff_t)rest.size - 1);
    trc->buffered -= sink_size(&buffer->data);
    sink_free(&buffer->data);
    buffer->writer = NULL;
}

static void flush_all(struct trc *trc)
{
    for (size_t i = 0; i < trc->buffers.count; i++)
        flush(trc, &trc->buffers.items[i]);
}

static void put_marker(const struct trc *trc, struct sink *out, bool is_loss, uint64_t value)
{
    sink_bytes(out, (const char[]){0, is_loss, 0}, 3);
    put(trc, out, value, 4);
    sink_char(out, TRC_MARKER_SIZE);
}

static void put_entry(const struct trc *trc, struct sink *out, const struct event *event)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    struct slice name = slice_between(tracepoint->label, strrchr(tracepoint->label, '.'));
    trc_put_integer(out, tracepoint->id + TRC_ID_OFFSET, 3, true);
    put(trc, out, (uint64_t)event->steady_ns, 4);
    put(trc, out, name.size, 4);
    sink_put(out, name);
    put_trc_arguments(out, &trc->encoding, event, TRC_ENTRY_LIMIT - TRC_EVENT_OVERHEAD - name.size);
    size_t size = sink_size(out) + 1;
    sink_char(out, (char)size);
    if (size > UINT8_MAX)
        sink_bytes(out, (const char[]){0, 0, (char)(size >> 8), 4}, 4);
}

static void add_event(struct trc *trc, const struct event *event)
{
    struct buffer *buffer = VECTOR_AT(trc->buffers, event_thread(event)->index);
    /* The format has one clock, and a step would spoil its order and its durations. */
    uint64_t ticks = (uint64_t)event->steady_ns;
    sink_rewind(&trc->entry, 0);
    if (event->tracepoint)
        put_entry(trc, &trc->entry, event);
    else
        put_marker(trc, &trc->entry, true, event->lost.buffers ? event->lost.buffers : 1);
    trc->has_functions |= event->tracepoint && traces_functions(event->tracepoint->component);
    /* A loss comes straight after a sentinel. */
    if (buffer->writer != event->writer || !event->tracepoint ||
        data_start(event->writer) + sink_size(&buffer->data) + TRC_MARKER_SIZE +
                sink_size(&trc->entry) >
            RECORD_SIZE)
        flush(trc, buffer);

    size_t before = buffer->writer ? sink_size(&buffer->data) : 0;
    if (!buffer->writer) {
        buffer->writer = event->writer;
        buffer->data = sink_growing();
        sink_char(&buffer->data, '\0');
    } else if (ticks >> 32 != buffer->last_ticks >> 32) {
        put_marker(trc, &buffer->data, false, buffer->last_ticks >> 32);
    }
    sink_put(&buffer->data, sink_slice(&trc->entry));
    buffer->last_ticks = ticks;
    trc->buffered += sink_size(&buffer->data) - before;
    if (trc->buffered > BUFFERED_LIMIT)
        flush_all(trc);
}

static bool write_dat(const struct export_job *job)
{
    struct sink path = sink_growing();
    struct sink text = sink_growing();
    put_companion_path(&path, job->file->path);
    put_dat_file(&text, (const struct process *const *)job->trace->model.processes.items,
                 job->trace->model.processes.count);
    bool done = !job->file->path || file_replace(sink_string(&path), sink_slice(&text));
    sink_free(&path);
    sink_free(&text);
    return done;
}

/* The format holds losses and one set of options, and no other reason for an event's absence. */
static bool would_look_more_whole(const struct export_job *job)
{
    const struct model *model = &job->trace->model;
    struct census census = {0};
    census_take(&census, job->trace, NULL);
    unsigned doubts = coverage_of_trace(&(struct coverage){model, &census, NULL});
    census_free(&census);
    bool has_one_set_of_options = true;
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        has_one_set_of_options &= slice_of(process->history).size == 0 &&
                                  strcmp(process->options, model->processes.items[0]->options) == 0;
    }
    return doubts || !has_one_set_of_options || filter_omits_events(job->filter);
}

bool export_trc(const struct export_job *job)
{
    errno = ECANCELED;
    if (job->trace->model.processes.count == 0)
        return false;
    const struct process *first = job->trace->model.processes.items[0];
    struct trc trc = {
        .output = output_to(job->fd), .encoding = first->encoding, .entry = sink_growing()};
    trc.is_partial = would_look_more_whole(job);
    if (job->trace->model.processes.count > 1)
        trc.encoding.pointer_size = sizeof(uint64_t);
    struct cursor *cursor = cursor_open(job->trace, job->filter);
    const struct event *event = cursor_next(cursor);
    int64_t start_ns = event && event->steady_ns < first->summary.start_ns
                           ? event->steady_ns
                           : first->summary.start_ns;
    trc.start_ms = start_ns > NS_PER_MS ? (uint64_t)(start_ns / NS_PER_MS) : 1;
    put_header(&trc, first);
    /* In one file, nothing could tell a repeat from a second event. */
    struct repeats repeats = {0};
    for (; event && !trc.output.error; event = cursor_next(cursor)) {
        if (!is_repeat(&repeats, event))
            add_event(&trc, event);
    }
    free(repeats.by_thread.items);
    cursor_close(cursor);
    flush_all(&trc);
    free(trc.buffers.items);
    sink_free(&trc.entry);
    if (trc.has_functions)
        log_say(&job->trace->log, "warning",
                "a .trc file has no names of code, so traced functions become addresses, and all "
                "one span, Trc_Function; --to tdft keeps them");
    return output_finish(&trc.output) && write_dat(job);
}
