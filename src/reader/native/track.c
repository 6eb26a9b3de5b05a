/* The events of one track. Where extents overlap, each record is delivered once. */
#include "reader/native/recording.h"

#include "layout/blocks.h"

struct track_reader {
    struct native_track *track;
    size_t next_extent;
    size_t next_loss;
    const struct extent *extent;
    struct chunk_header chunk;
    const struct thread_name *writer;
    byte_vector buffer;
    struct slice rest;
    uint32_t loaded_end;       /* where in the chunk `rest` ends */
    struct position delivered; /* all before this is done with */
    bool has_position;
    bool follows_gap;
    int64_t time_ns;
};

static const struct input *input_of(const struct track_reader *reader)
{
    return reader->track->base.trace->inputs.items[reader->extent->input];
}

static void set_writer(struct track_reader *reader, uint64_t thread, struct slice name)
{
    reader->writer =
        find_writer(reader->track->base.trace, reader->track->base.process, thread, name);
}

/* A ring's chunks can be large, so they are read a window at a time. */
static bool load_window(struct track_reader *reader)
{
    const struct extent *extent = reader->extent;
    if (!extent || (reader->loaded_end == extent->end && reader->rest.size == 0))
        return false;
    struct trace *trace = reader->track->base.trace;
    uint32_t start = reader->loaded_end - (uint32_t)reader->rest.size;
    uint64_t offset = extent->offset + sizeof reader->chunk + start;
    struct record_header next = {0};
    payload_take(&reader->rest, &next, sizeof next);
    size_t size = next.size > BLOCK_TARGET_SIZE ? next.size : BLOCK_TARGET_SIZE;
    size = size < extent->end - start ? size : extent->end - start;

    size_t got = 0;
    if (extent->segment_kind == SEGMENT_RECORDER) {
        VECTOR_EXTEND(reader->buffer, size);
        got = input_read(trace, input_of(reader), offset, reader->buffer.items, size);
    }
    if (start + got <= reader->loaded_end) {
        trace_damage(trace, input_of(reader), offset, "a record is garbled or cut short");
        reader->delivered.offset = start;
        reader->extent = NULL;
        reader->rest.size = 0;
        reader->follows_gap = true;
        return false;
    }
    reader->rest = (struct slice){(const char *)reader->buffer.items, got};
    reader->loaded_end = start + (uint32_t)got;
    return true;
}

static bool load_extent(struct track_reader *reader)
{
    const struct extent *extent = reader->extent;
    struct trace *trace = reader->track->base.trace;
    reader->rest = slice_of("");
    reader->loaded_end = 0;
    if (extent->segment_kind == SEGMENT_RECORDER)
        return input_read(trace, input_of(reader), extent->offset, &reader->chunk,
                          sizeof reader->chunk) == sizeof reader->chunk;
    /* A live stream with a size limit may have reused the place since it was indexed. */
    if (!block_load(trace, input_of(reader), extent->offset, &reader->chunk, &reader->buffer) ||
        reader->chunk.sequence != extent->sequence || reader->chunk.begin != extent->begin ||
        reader->chunk.end != extent->end || reader->chunk.track != reader->track->number)
        return false;
    reader->rest = (struct slice){(const char *)reader->buffer.items, extent->end - extent->begin};
    reader->loaded_end = extent->end;
    return true;
}

static bool open_next_extent(struct track_reader *reader)
{
    struct position *delivered = &reader->delivered;
    if (reader->extent)
        delivered->offset = reader->extent->end;
    while (reader->next_extent < reader->track->extents.count) {
        const struct extent *extent = &reader->track->extents.items[reader->next_extent++];
        bool is_same_chunk = extent->sequence == delivered->sequence;
        if (extent->sequence < delivered->sequence ||
            (is_same_chunk && extent->end <= delivered->offset))
            continue;
        reader->extent = extent;
        if (!load_extent(reader)) {
            reader->follows_gap = true;
            continue;
        }
        if (!is_same_chunk)
            delivered->offset = 0;
        if (reader->has_position &&
            (extent->sequence - delivered->sequence > 1 || extent->begin > delivered->offset))
            reader->follows_gap = true;
        delivered->sequence = extent->sequence;
        reader->has_position = true;
        set_writer(reader, reader->chunk.thread,
                   (struct slice){reader->chunk.thread_name, sizeof reader->chunk.thread_name});
        return true;
    }
    reader->extent = NULL;
    reader->rest.size = 0;
    return false;
}

static inline void begin_event(struct track_reader *reader, struct event *event, int64_t time_ns)
{
    /* The counters of two cores can differ by a few ticks, but a thread's time never runs back. */
    if (time_ns > reader->time_ns || process_is_openj9(reader->track->base.process))
        reader->time_ns = time_ns;
    event->time_ns = reader->time_ns;
    event->writer = reader->writer;
    event->is_reserved = reader->chunk.block.kind == BLOCK_RESERVED_EVENTS;
}

static bool deliver_loss(struct track_reader *reader, struct event *event, int64_t time_ns,
                         uint64_t count)
{
    *event = (struct event){.lost.events = count};
    begin_event(reader, event, time_ns);
    return true;
}

static bool deliver_last_loss(struct track_reader *reader, struct event *event)
{
    if (reader->next_loss == reader->track->last_losses.count)
        return false;
    const struct loss *loss = &reader->track->last_losses.items[reader->next_loss++];
    if (!reader->writer || reader->writer->thread->id != loss->thread)
        set_writer(reader, loss->thread, slice_of(""));
    return deliver_loss(reader, event, loss->time_ns, loss->count);
}

static void apply_note(struct track_reader *reader, const struct record *record)
{
    chunk_apply_note(&reader->chunk, record);
    if (record->header.id == RECORD_THREAD)
        set_writer(reader, reader->chunk.thread,
                   slice_skip(record->payload, sizeof reader->chunk.thread));
}

static bool next_event(void *context, struct event *event)
{
    struct track_reader *reader = context;
    for (;;) {
        struct slice before = reader->rest;
        struct record record;
        if (!record_next(&reader->rest, &record)) {
            if (!load_window(reader) && !open_next_extent(reader))
                return deliver_last_loss(reader, event);
            continue;
        }
        uint16_t id = record.header.id;
        if (id < FIRST_TRACEPOINT_ID && id != RECORD_LOST) {
            apply_note(reader, &record);
            continue;
        }
        if (reader->loaded_end - before.size < reader->delivered.offset)
            continue;
        int64_t time_ns = clock_record_time(&reader->chunk.clock, record.header.ticks);
        if (reader->follows_gap) {
            reader->follows_gap = false;
            reader->rest = before;
            return deliver_loss(reader, event, time_ns, 0);
        }
        if (id == RECORD_LOST) {
            deliver_loss(reader, event, time_ns, 0);
            payload_take(&record.payload, &event->lost.events, sizeof event->lost.events);
            payload_take(&record.payload, &event->lost.buffers, sizeof event->lost.buffers);
            return true;
        }
        struct recording *recording = reader->track->recording;
        const struct tracepoint *known =
            id < recording->tracepoints.count ? recording->tracepoints.items[id] : NULL;
        event->tracepoint =
            known ? known : recording_tracepoint(reader->track->base.trace, recording, id);
        event->payload = record.payload;
        event->stored_size = record.header.size;
        begin_event(reader, event, time_ns);
        return true;
    }
}

static void *open_track(struct track *base)
{
    struct track_reader *reader = allocate(1, sizeof *reader);
    reader->track = (struct native_track *)base;
    reader->delivered = reader->track->start;
    reader->has_position = reader->track->is_resumed;
    reader->rest = slice_of("");
    reader->time_ns = INT64_MIN;
    return reader;
}

static void close_track(void *context)
{
    struct track_reader *reader = context;
    free(reader->buffer.items);
    free(reader);
}

const struct track_type native_track_type = {open_track, next_event, close_track};
