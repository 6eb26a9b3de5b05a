#include "symbols/symbolize.h"

#include "analysis/watch.h"
#include "export/segment_writer.h"
#include "live/fold.h"
#include "reader/cursor.h"

#include <unistd.h>

/* A role other than OBJECT is the position of the argument that holds an address. */
enum {
    OBJECT = -1,
    RECENT_LIMIT = 1024
};

static const struct watch watches[] = {
    {"probe_map", 0, OBJECT, "nnnss"}, {"probe_mem", 0, 2, "nnn"},
    {"probe_mem", 3, 2, "nnn"},        {"probe_mem", 4, 2, "nnn"},
    {"probe_dl", 0, 2, "snn"},         {"probe_signal", 0, 1, "nn"},
    {"probe_cpu", ANY_ID, 0, "n"},     {0},
};

struct loaded_object {
    uint64_t start;
    uint64_t end;
    uint64_t bias;
    int64_t since_ns;
    const char *build_id;
    const char *path;
};

struct symbolizer {
    struct object_files *files;
    struct segment_writer writer;
    VECTOR(struct loaded_object) objects;
    VECTOR(const struct watch *) watches; /* by tracepoint */
    struct name_table named;              /* by object and address */
    uint64_t recent[RECENT_LIMIT];
    struct arena texts;
};

static bool is_watched(const struct tracepoint *tracepoint, const void *unused)
{
    (void)unused;
    const struct watch *watch = find_watch(watches, tracepoint);
    return watch && watch_fits(watch, tracepoint);
}

static const struct loaded_object *object_at(const struct symbolizer *symbolizer, uint64_t address)
{
    for (size_t i = symbolizer->objects.count; i-- > 0;) {
        if (address >= symbolizer->objects.items[i].start &&
            address < symbolizer->objects.items[i].end)
            return &symbolizer->objects.items[i];
    }
    return NULL;
}

static void add_object(struct symbolizer *symbolizer, const struct event *event,
                       const struct value *values)
{
    const struct loaded_object *known = object_at(symbolizer, values[0].bits);
    if (known && known->start == values[0].bits &&
        slice_equals(slice_of(known->build_id), values[3].text) &&
        slice_equals(slice_of(known->path), values[4].text))
        return;
    *VECTOR_PUSH(symbolizer->objects) =
        (struct loaded_object){values[0].bits,
                               values[1].bits,
                               values[2].bits,
                               event->time_ns,
                               arena_copy(&symbolizer->texts, values[3].text),
                               arena_copy(&symbolizer->texts, values[4].text)};
    memset(symbolizer->recent, 0, sizeof symbolizer->recent);
}

static void add_symbol(struct symbolizer *symbolizer, const struct loaded_object *object,
                       uint64_t address, const char *component)
{
    /* Samples go by function, and only there is the address already inside the instruction. */
    bool is_sample = strcmp(component, "probe_cpu") == 0;
    bool is_return = !is_sample && strcmp(component, "probe_signal") != 0;
    struct code_name name = {sink_growing(), sink_growing()};
    name_code(symbolizer->files, object->path, object->build_id, address - object->bias - is_return,
              !is_sample, &name);
    if (sink_size(&name.function) == 0)
        sink_printf(&name.function, is_sample ? "[%s]" : "%s+0x%jx", basename(object->path),
                    (uintmax_t)(address - object->bias));
    struct symbol_record fixed = {address, object->since_ns};
    segment_add_metadata(
        &symbolizer->writer,
        &(struct record_draft){
            .id = RECORD_SYMBOL,
            .fixed = BYTES_OF(fixed),
            .strings = {sink_string(&name.function), sink_string(&name.source), object->path}});
    sink_free(&name.function);
    sink_free(&name.source);
}

static void consider(struct symbolizer *symbolizer, const struct event *event)
{
    const struct watch **watch = VECTOR_AT(symbolizer->watches, event->tracepoint->index);
    struct arguments arguments;
    *watch = *watch ? *watch : find_watch(watches, event->tracepoint);
    if (!event_decode(event, &arguments))
        return;
    if ((*watch)->role == OBJECT) {
        add_object(symbolizer, event, arguments.values);
        return;
    }
    uint64_t address = arguments.values[(*watch)->role].bits;
    const struct loaded_object *object = symbolizer->recent[address % RECENT_LIMIT] == address
                                             ? NULL
                                             : object_at(symbolizer, address);
    if (!object)
        return;
    symbolizer->recent[address % RECENT_LIMIT] = address;
    const uint64_t key[] = {(uint64_t)(object - symbolizer->objects.items), address};
    size_t known = symbolizer->named.all.count;
    if (name_table_find(&symbolizer->named, BYTES_OF(key))->index == known)
        add_symbol(symbolizer, object, address, (*watch)->component);
}

static bool symbolize_process(struct trace *trace, const struct process *process, int fd,
                              struct object_files *files)
{
    struct symbolizer symbolizer = {.files = files};
    struct segment_header header = process->summary;
    /* With no time of its own, this segment leaves what the others say of the process alone. */
    header.end_ns = 0;
    segment_begin(&symbolizer.writer, fd, &header);
    struct cursor *cursor =
        cursor_open(trace, &(struct filter){.process = process, .wants = is_watched});
    for (const struct event *event; (event = cursor_next(cursor));) {
        if (event->tracepoint)
            consider(&symbolizer, event);
    }
    cursor_close(cursor);
    free(symbolizer.objects.items);
    free(symbolizer.watches.items);
    name_table_free(&symbolizer.named);
    arena_free(&symbolizer.texts);
    return segment_end(&symbolizer.writer);
}

bool symbolize(const char *path, struct object_files *files)
{
    uint64_t end;
    int fd = open_for_more_segments(path, &end);
    if (fd < 0)
        return false;
    struct trace trace = {.messages = stderr, .has_given_definitions = true};
    bool done = lseek(fd, (off_t)end, SEEK_SET) >= 0 && trace_add_file(&trace, path);
    trace_finish(&trace);
    for (size_t i = 0; done && i < trace.processes.count; i++)
        done = symbolize_process(&trace, trace.processes.items[i], fd, files);
    trace_close(&trace);
    return close(fd) == 0 && done;
}
