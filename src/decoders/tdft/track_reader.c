#include "decoders/tdft/track_reader.h"

#include "base/invariant.h"
#include "decoders/tdft/chunk_check.h"
#include "decoders/tdft/long_names.h"
#include "decoders/tdft/metadata.h"
#include "decoders/tdft/track_times.h"
#include "layout/blocks.h"
#include "layout/versions.h"

#include <stdlib.h>

_Static_assert((int)PACKING_SLACK >= PAYLOAD_SLACK, "payloads lie in unpacked blocks");

struct track_reader {
    struct stored_track *track;
    size_t next_extent;
    size_t end_extent;
    size_t next_loss;
    const struct extent *extent;
    struct origin origin;
    struct chunk_header chunk;
    const struct thread_name *writer;
    byte_vector buffer;
    struct slice rest;
    uint32_t loaded_end;       /* where in the chunk `rest` ends */
    struct position delivered; /* all before this is done with */
    bool has_position;
    bool follows_gap;
    bool keeps_disorder;
    int64_t base_ns;
    int64_t stored_ns; /* of the last event */
};

static void set_writer(struct track_reader *reader, uint64_t thread, struct slice name)
{
    struct tdft_index *index = reader->track->recording->index;
    size_t known = HASH_COUNT(index->model->names);
    reader->writer = find_writer(reader->track->strand.process, thread, name);
    if (reader->writer->index >= known)
        index->allowance.spent += COST_OF_THREAD;
}

static void damaged(struct track_reader *reader, uint64_t offset, const char *what)
{
    note_damage(reader->track->strand.process, reader->origin.input, offset, what);
}

/* A ring's chunks can be large, so they are read a window at a time. */
static bool load_window(struct track_reader *reader)
{
    const struct extent *extent = reader->extent;
    if (!extent || (reader->loaded_end == extent->end && reader->rest.size == 0))
        return false;
    uint32_t start = reader->loaded_end - (uint32_t)reader->rest.size;
    uint64_t offset = extent->offset + chunk_header_size(reader->origin.version) + start;
    struct record_header next = {0};
    payload_take(&reader->rest, &next, sizeof next);
    size_t size = next.size > BLOCK_TARGET_SIZE ? next.size : BLOCK_TARGET_SIZE;
    size = size < extent->end - start ? size : extent->end - start;

    size_t got = 0;
    if (reader->origin.segment_kind == SEGMENT_RECORDER) {
        VECTOR_EXTEND(reader->buffer, size + PAYLOAD_SLACK);
        got = input_read(reader->origin.input, offset, reader->buffer.items, size);
    }
    if (start + got <= reader->loaded_end) {
        damaged(reader, offset, "a record is garbled or cut short");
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

static bool is_as_indexed(const struct track_reader *reader)
{
    const struct chunk_header *chunk = &reader->chunk;
    const struct extent *extent = reader->extent;
    return chunk->sequence == extent->sequence && chunk->begin == extent->begin &&
           chunk->end == extent->end && chunk->track == reader->track->number;
}

/* A live ring was copied chunk by chunk, without the marks. Version 1 has none. */
static const char *check_chunk(struct track_reader *reader, struct block_place place)
{
    struct recording *recording = reader->track->recording;
    const struct chunk_header *chunk = &reader->chunk;
    if (!chunk_header_read(place, &reader->chunk))
        return "a chunk's header is cut short";
    if (place.version < 2 || place.input->is_live)
        return NULL;
    if (!is_as_indexed(reader) || chunk->block.size < sizeof *chunk + chunk->end)
        return "a chunk is not the one that belongs here";
    struct chunk_image image = {
        .header = chunk,
        .pages = {place.offset - reader->origin.segment_offset, chunk->block.size},
        .id_limit = recording->module_of.count,
    };
    image.bytes = read_into(&recording->index->scratch, place.input, place.offset,
                            page_end(image.pages, sizeof *chunk + chunk->end - 1));
    /* Else a failed read would pass for the end of the file. */
    bool is_read = image.bytes.size >= sizeof *chunk;
    return is_read && chunk_is_sound(&image) ? NULL : "a chunk's records are garbled";
}

static const char *load_block(struct track_reader *reader, struct block_place place)
{
    const struct extent *extent = reader->extent;
    const char *fault = block_load(&reader->track->recording->index->buffers, place, &reader->chunk,
                                   &reader->buffer);
    if (fault || !is_as_indexed(reader))
        return fault ? fault : "a block is not the one that belongs here";
    reader->rest = (struct slice){(const char *)reader->buffer.items, extent->end - extent->begin};
    reader->loaded_end = extent->end;
    return NULL;
}

static bool load_extent(struct track_reader *reader)
{
    const struct extent *extent = reader->extent;
    reader->origin = *extent_origin(reader->track, extent);
    struct block_place place = {reader->origin.input, extent->offset, reader->origin.version};
    reader->rest = slice_of("");
    reader->loaded_end = 0;
    const char *fault = reader->origin.segment_kind == SEGMENT_RECORDER ? check_chunk(reader, place)
                                                                        : load_block(reader, place);
    /* A live stream with a size limit may have reused the place since it was indexed. */
    if (fault && !place.input->is_live)
        damaged(reader, extent->offset, fault);
    return !fault;
}

static void name_writer(struct track_reader *reader, bool goes_on_in_chunk)
{
    const struct chunk_header *chunk = &reader->chunk;
    const struct extent *extent = reader->extent;
    if (!name_may_be_cut(chunk)) {
        set_writer(reader, chunk->thread, slice_of(chunk->thread_name));
        return;
    }
    if (reader->rest.size == 0)
        load_window(reader);
    if (starts_with_thread_record(reader->rest) || (goes_on_in_chunk && reader->writer))
        return;
    byte_vector buffer = {0};
    set_writer(reader, chunk->thread, name_before_extent(reader->track, extent, chunk, &buffer));
    free(buffer.items);
}

static bool open_next_extent(struct track_reader *reader)
{
    struct position *delivered = &reader->delivered;
    if (reader->extent)
        delivered->offset = reader->extent->end;
    while (reader->next_extent < reader->end_extent) {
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
        name_writer(reader, is_same_chunk);
        return true;
    }
    reader->extent = NULL;
    reader->rest.size = 0;
    return false;
}

/* The counters of two cores can differ by a few ticks, but a thread's time never runs back. */
static inline int64_t time_in_track(const struct track_reader *reader, int64_t last_ns,
                                    int64_t stored_ns)
{
    return stored_ns > last_ns || reader->keeps_disorder ? stored_ns : last_ns;
}

static inline void set_common_fields(const struct track_reader *reader, struct event *event,
                                     int64_t stored_ns)
{
    event->steady_ns = shifted_ns(stored_ns, reader->base_ns);
    event->time_ns = shifted_ns(stored_ns, reader->origin.wall_offset_ns);
    event->ticks = 0;
    event->stack_number = 0;
    event->writer = reader->writer;
    event->file = reader->origin.input->index;
    event->is_reserved = reader->chunk.block.kind == BLOCK_RESERVED_EVENTS;
}

static void begin_event(struct track_reader *reader, struct event *event, int64_t stored_ns)
{
    reader->stored_ns = time_in_track(reader, reader->stored_ns, stored_ns);
    set_common_fields(reader, event, reader->stored_ns);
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
    if (record->header.id != RECORD_THREAD)
        return;
    if (allowance_is_spent(&reader->track->recording->index->allowance)) {
        damaged(reader, reader->extent->offset, ALLOWANCE_IS_SPENT);
        reader->end_extent = reader->next_extent;
        reader->extent = NULL;
        reader->rest.size = 0;
        return;
    }
    set_writer(reader, reader->chunk.thread,
               slice_skip(record->payload, sizeof reader->chunk.thread));
}

/* Leaves the record of the event within. False if it holds none. */
static bool unwrap_event(struct record *record, uint32_t *stack_number)
{
    struct stacked_event stacked;
    if (!payload_take(&record->payload, &stacked, sizeof stacked) ||
        stacked.id < FIRST_TRACEPOINT_ID || stacked.id >= RECORD_ID_COUNT)
        return false;
    record->header.id = (uint16_t)stacked.id;
    *stack_number = stacked.stack_number;
    return true;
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
        if (!record_has_time(&record)) {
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
        uint32_t stack_number = 0;
        if (id == RECORD_STACKED && !unwrap_event(&record, &stack_number)) {
            damaged(reader, reader->extent->offset, "a record is garbled or cut short");
            return deliver_loss(reader, event, time_ns, 1);
        }
        id = record.header.id;
        struct recording *recording = reader->track->recording;
        const struct tracepoint *known =
            id < recording->tracepoints.count ? recording->tracepoints.items[id] : NULL;
        event->tracepoint = known ? known : recording_tracepoint(recording, id);
        event->payload = record.payload;
        event->stored_size = record.header.size;
        begin_event(reader, event, time_ns);
        event->stack_number = stack_number;
        return true;
    }
}

static size_t more_events(void *context, struct event *restrict events, size_t room)
{
    struct track_reader *reader = context;
    const struct recording *recording = reader->track->recording;
    /* Copies, which the compiler can keep in registers. */
    const struct clock_record clock = reader->chunk.clock;
    struct slice rest = reader->rest;
    int64_t stored_ns = reader->stored_ns;
    size_t count = 0;
    for (; count < room; count++) {
        struct slice after = rest;
        struct record record;
        if (!record_next(&after, &record) || record.header.id >= recording->tracepoints.count)
            break;
        const struct tracepoint *tracepoint = recording->tracepoints.items[record.header.id];
        if (!tracepoint) /* a note, a loss, or the first of its kind */
            break;
        rest = after;
        stored_ns =
            time_in_track(reader, stored_ns, clock_record_time(&clock, record.header.ticks));
        set_common_fields(reader, &events[count], stored_ns);
        events[count].tracepoint = tracepoint;
        events[count].payload = record.payload;
        events[count].stored_size = record.header.size;
    }
    reader->rest = rest;
    reader->stored_ns = stored_ns;
    return count;
}

/* As if the extents before `first` had been read, so that overlaps and gaps are still seen. */
static void skip_to(struct track_reader *reader, size_t first)
{
    const struct extent *extents = reader->track->extents.items;
    /* A gap before an empty extent is reported with the next event. */
    while (first > 0 && extents[first - 1].first_ns == INT64_MAX)
        first--;
    reader->next_extent = first;
    if (first == 0 || extents[first - 1].sequence < reader->delivered.sequence)
        return;
    if (extents[first - 1].sequence > reader->delivered.sequence)
        reader->delivered = (struct position){extents[first - 1].sequence, 0};
    for (size_t i = first; i-- > 0 && extents[i].sequence == reader->delivered.sequence;) {
        if (extents[i].end > reader->delivered.offset)
            reader->delivered.offset = extents[i].end;
    }
    reader->has_position = true;
}

static void *open_track(struct strand *strand, size_t first, size_t end)
{
    INVARIANT(first <= end && end <= strand->part_count);
    struct stored_track *track = (struct stored_track *)strand;
    size_t extent_count = track->extents.count;
    const struct process *process = strand->process;
    struct track_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct track_reader){
        .track = track,
        .end_extent = end < extent_count ? end : extent_count,
        .next_loss = end == strand->part_count ? 0 : track->last_losses.count,
        .origin = track->recording->latest,
        .rest = slice_of(""),
        .delivered = track->start,
        .has_position = track->is_resumed,
        .keeps_disorder = process->encoding.omr,
        .base_ns = process->clock->base_ns,
        .stored_ns = INT64_MIN,
    };
    reader->origin.wall_offset_ns = shifted_ns(process->start_offset_ns, reader->base_ns);
    skip_to(reader, first);
    return reader;
}

static void close_track(void *context)
{
    struct track_reader *reader = context;
    free(reader->buffer.items);
    free(reader);
}

const struct strand_type stored_track_type = {track_part_times, open_track, next_event, more_events,
                                              close_track};
