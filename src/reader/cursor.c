#include "reader/cursor.h"

#include "reader/progress.h"
#include "reader/source.h"

#include <fnmatch.h>

/* With more tracks than this, each gives up its buffers until its first event is due. */
enum {
    EAGER_TRACK_LIMIT = 128
};

enum verdict {
    UNDECIDED,
    PASSES,
    FAILS
};

struct stream {
    struct event event;
    struct track *track;
    void *reader; /* null while dormant */
};

struct heap_entry {
    int64_t time_ns;
    int64_t tie; /* as in OpenJ9's formatter, the stream that moved last goes first */
    struct stream *stream;
};

typedef VECTOR(uint8_t) verdict_list;

struct cursor {
    struct trace *trace;
    struct filter filter;
    bool is_filtering;
    bool has_started;
    struct stream *streams;
    struct heap_entry *heap;
    size_t count;
    int64_t moves;
    verdict_list by_tracepoint;
    verdict_list by_writer;
    VECTOR(uint64_t) remaining; /* for a tail: by thread, or all in the first */
};

static inline bool precedes(const struct heap_entry *a, const struct heap_entry *b)
{
    if (__builtin_expect(a->time_ns != b->time_ns, 1))
        return a->time_ns < b->time_ns;
    if (a->stream->event.ticks != b->stream->event.ticks)
        return a->stream->event.ticks < b->stream->event.ticks;
    return a->tie < b->tie;
}

static inline void sift_down(struct heap_entry *heap, size_t count, size_t place,
                             struct heap_entry entry)
{
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &entry))
            break;
        heap[place] = heap[child];
    }
    heap[place] = entry;
}

static void stream_stop(struct stream *stream)
{
    if (stream->reader)
        stream->track->type->close(stream->reader);
    stream->reader = NULL;
}

static inline bool stream_advance(struct stream *stream)
{
    if (!stream->reader)
        stream->reader = stream->track->type->open(stream->track);
    if (stream->track->type->next(stream->reader, &stream->event))
        return true;
    stream_stop(stream);
    return false;
}

static inline const struct event *merge_next(struct cursor *cursor)
{
    struct heap_entry *heap = cursor->heap;
    bool is_spent = cursor->has_started;
    cursor->has_started = true;
    for (; cursor->count > 0; is_spent = false) {
        struct stream *top = heap[0].stream;
        if (!is_spent && top->reader)
            return &top->event;
        struct heap_entry entry = heap[0];
        if (!stream_advance(top))
            entry = heap[--cursor->count];
        else if (is_spent)
            entry = (struct heap_entry){top->event.time_ns, --cursor->moves, top};
        sift_down(heap, cursor->count, 0, entry);
    }
    return NULL;
}

static bool names_writer(struct slice item, const struct thread_name *writer)
{
    uint64_t id;
    char pattern[WRITER_NAME_LIMIT + 1];
    slice_copy(pattern, sizeof pattern, item);
    return (slice_to_number(item, &id) && id == writer->thread->id) ||
           strcmp(pattern, writer->text) == 0 || fnmatch(pattern, writer->text, 0) == 0;
}

static bool writer_passes(struct cursor *cursor, const struct thread_name *writer)
{
    uint8_t *verdict = VECTOR_AT(cursor->by_writer, writer->index);
    for (struct slice rest = slice_of(cursor->filter.threads); *verdict == UNDECIDED;) {
        if (rest.size == 0)
            *verdict = FAILS;
        else if (names_writer(slice_trim(slice_take_until(&rest, ',')), writer))
            *verdict = PASSES;
    }
    return *verdict == PASSES;
}

static bool tracepoint_passes(struct cursor *cursor, const struct tracepoint *tracepoint)
{
    const struct filter *filter = &cursor->filter;
    uint8_t *verdict = VECTOR_AT(cursor->by_tracepoint, tracepoint->index);
    if (*verdict == UNDECIDED) {
        struct module_view view = component_view(tracepoint->component);
        bool is_selected = !filter->selection ||
                           selection_includes(slice_of(filter->selection), &view, tracepoint->id);
        *verdict = is_selected && (!filter->wants || filter->wants(tracepoint, filter->context))
                       ? PASSES
                       : FAILS;
    }
    return *verdict == PASSES;
}

static uint64_t *remaining_for(struct cursor *cursor, const struct event *event)
{
    return VECTOR_AT(cursor->remaining,
                     cursor->filter.tail_is_per_thread ? event_thread(event)->index : 0);
}

static bool passes(struct cursor *cursor, const struct event *event)
{
    const struct filter *filter = &cursor->filter;
    if ((filter->has_from && event->time_ns < filter->from_ns) ||
        (filter->has_to && event->time_ns > filter->to_ns))
        return false;
    if (filter->threads && !writer_passes(cursor, event->writer))
        return false;
    if (event->tracepoint && !tracepoint_passes(cursor, event->tracepoint))
        return false;
    return !filter->has_tail || (*remaining_for(cursor, event))-- <= filter->tail;
}

const struct event *cursor_next(struct cursor *cursor)
{
    for (const struct event *event; (event = merge_next(cursor));) {
        if (cursor->is_filtering && !passes(cursor, event))
            continue;
        if (event->tracepoint && !event->tracepoint->definition)
            event->tracepoint->component->lacks_definitions = true;
        return event;
    }
    return NULL;
}

static struct cursor *start_merge(struct trace *trace, const struct filter *filter)
{
    struct cursor *cursor = allocate(1, sizeof *cursor);
    cursor->trace = trace;
    cursor->filter = *filter;
    cursor->is_filtering = filter->has_from || filter->has_to || filter->threads ||
                           filter->selection || filter->wants || filter->has_tail;
    cursor->streams = allocate(trace->tracks.count, sizeof *cursor->streams);
    cursor->heap = allocate(trace->tracks.count, sizeof *cursor->heap);
    for (size_t i = 0; i < trace->tracks.count; i++) {
        struct stream *stream = &cursor->streams[i];
        stream->track = trace->tracks.items[i];
        if ((filter->process && stream->track->process != filter->process) ||
            !stream_advance(stream))
            continue;
        cursor->heap[cursor->count++] =
            (struct heap_entry){stream->event.time_ns, (int64_t)i, stream};
        if (trace->tracks.count > EAGER_TRACK_LIMIT)
            stream_stop(stream);
    }
    for (size_t i = cursor->count / 2; i-- > 0;)
        sift_down(cursor->heap, cursor->count, i, cursor->heap[i]);
    return cursor;
}

struct cursor *cursor_open(struct trace *trace, const struct filter *filter)
{
    struct cursor *cursor = start_merge(trace, filter ? filter : &(struct filter){0});
    if (filter && filter->has_tail) {
        struct filter whole = *filter;
        whole.has_tail = false;
        struct cursor *counter = start_merge(trace, &whole);
        for (const struct event *event; (event = cursor_next(counter));)
            ++*remaining_for(cursor, event);
        cursor_close(counter);
    }
    trace->bytes_read = 0;
    return cursor;
}

void cursor_close(struct cursor *cursor)
{
    if (!cursor)
        return;
    for (size_t i = 0; i < cursor->count; i++)
        stream_stop(cursor->heap[i].stream);
    progress_erase(cursor->trace);
    free(cursor->streams);
    free(cursor->heap);
    free(cursor->by_tracepoint.items);
    free(cursor->by_writer.items);
    free(cursor->remaining.items);
    free(cursor);
}
