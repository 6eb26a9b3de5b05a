/* Walks the segments of a file, reads their metadata, and notes where their events are. */
#include "reader/native/recording.h"

#include "layout/blocks.h"
#include "layout/ring.h"

#include <unistd.h>

enum {
    RECORDING_LIMIT = 16384,
    METADATA_CHUNK_LIMIT = 64 << 20
};

struct segment {
    struct trace *trace;
    const struct input *input;
    struct recording *recording;
    uint64_t offset;
    struct segment_header header;
    byte_vector bytes;
};

static void damaged(struct segment *segment, uint64_t offset, const char *what)
{
    if (segment->recording)
        segment->recording->is_damaged = true;
    trace_damage(segment->trace, segment->input, offset, what);
}

static bool read_exactly(const struct segment *segment, uint64_t offset, void *bytes, size_t size)
{
    return input_read(segment->trace, segment->input, offset, bytes, size) == size;
}

static struct slice read_slice(struct segment *segment, uint64_t offset, size_t size)
{
    VECTOR_EXTEND(segment->bytes, size);
    return (struct slice){
        (const char *)segment->bytes.items,
        input_read(segment->trace, segment->input, offset, segment->bytes.items, size)};
}

static void add_extent(struct segment *segment, uint64_t offset, const struct chunk_header *chunk)
{
    if (chunk->block.kind != BLOCK_EVENTS && chunk->block.kind != BLOCK_RESERVED_EVENTS)
        return;
    struct native_track *track = recording_track(segment->trace, segment->recording, chunk->track);
    if (chunk->block.kind == BLOCK_EVENTS)
        track->thread = chunk->thread;
    else
        segment->recording->process->has_reserved_events = true;
    *VECTOR_PUSH(track->extents) = (struct extent){offset,
                                                   chunk->sequence,
                                                   chunk->begin,
                                                   chunk->end,
                                                   (uint16_t)(segment->trace->inputs.count - 1),
                                                   (uint8_t)segment->header.kind};
}

static int by_sequence(const void *left, const void *right)
{
    return COMPARE(((const struct extent *)left)->sequence,
                   ((const struct extent *)right)->sequence);
}

static void index_chunks(struct segment *segment, const struct recorder_header *ring,
                         const uint8_t *directory)
{
    VECTOR(struct extent) metadata = {0};
    for (uint32_t unit = 0; unit < ring->unit_count; unit++) {
        uint32_t count = directory_chunk_at(directory, ring->unit_count, unit);
        uint64_t offset = segment->offset + ring->units_offset + (uint64_t)unit * ring->unit_size;
        struct chunk_header chunk;
        if (directory[unit] > UNITS_PER_SLAB && directory[unit] != UNIT_TAIL)
            damaged(segment, segment->offset + ring->directory_offset + unit,
                    "the list of chunks is garbled");
        if (count == 0 || !read_exactly(segment, offset, &chunk, sizeof chunk))
            continue;
        if (chunk.block.magic != BLOCK_MAGIC || chunk.begin != 0 ||
            chunk.end > count * ring->unit_size - sizeof chunk)
            damaged(segment, offset, "a chunk's header is garbled");
        else if (chunk.block.kind == BLOCK_METADATA && chunk.end <= METADATA_CHUNK_LIMIT)
            *VECTOR_PUSH(metadata) = (struct extent){
                .offset = offset + sizeof chunk, .sequence = chunk.serial, .end = chunk.end};
        else
            add_extent(segment, offset, &chunk);
    }
    VECTOR_SORT(metadata, by_sequence);
    for (size_t i = 0; i < metadata.count; i++) {
        const struct extent *extent = &metadata.items[i];
        if (!metadata_read(segment->trace, segment->recording,
                           read_slice(segment, extent->offset, extent->end)))
            damaged(segment, extent->offset, "a definition is garbled");
    }
    free(metadata.items);
}

static void index_ring(struct segment *segment)
{
    struct recorder_header ring;
    if (!read_exactly(segment, segment->offset, &ring, sizeof ring) ||
        !ring_geometry_is_valid(&ring)) {
        damaged(segment, segment->offset + sizeof ring.segment,
                "the recorder's header is garbled or cut short");
        return;
    }
    struct recording *recording = segment->recording;
    if (recording->is_reading_newest) {
        struct slice options =
            read_slice(segment, segment->offset + ring.options_offset, ring.options_size);
        recording->process->options =
            arena_copy(&segment->trace->arena, slice_take_until(&options, '\0'));
        recording->process->is_suspended = ring.detour & DETOUR_SUSPENDED;
        recording->losses.count = 0;
        for (size_t i = 0; i < LOSS_ENTRIES; i++)
            *VECTOR_PUSH(recording->losses) = ring.losses[i];
    }
    uint8_t *directory = allocate(ring.unit_count, 1);
    ring.unit_count =
        (uint32_t)input_read(segment->trace, segment->input,
                             segment->offset + ring.directory_offset, directory, ring.unit_count);
    index_chunks(segment, &ring, directory);
    free(directory);
}

static uint64_t find_block(struct segment *segment, uint64_t offset, uint64_t end)
{
    const uint32_t magic = BLOCK_MAGIC;
    const size_t step = 1024;
    for (; offset < end; offset += step) {
        struct slice window = read_slice(segment, offset, step + sizeof magic - 1);
        const char *found = memmem(window.data, window.size, &magic, sizeof magic);
        if (found)
            return offset + (uint64_t)(found - window.data);
    }
    return end;
}

static void read_metadata_block(struct segment *segment, uint64_t offset)
{
    struct chunk_header chunk;
    if (!block_load(segment->trace, segment->input, offset, &chunk, &segment->bytes))
        return;
    if (!metadata_read(segment->trace, segment->recording,
                       (struct slice){(const char *)segment->bytes.items, chunk.end - chunk.begin}))
        damaged(segment, offset, "a definition is garbled");
}

static void index_blocks(struct segment *segment, uint64_t end)
{
    uint64_t offset = segment->offset + segment->header.header_size;
    for (uint64_t previous = offset; offset < end;) {
        struct chunk_header chunk;
        bool is_block = read_exactly(segment, offset, &chunk, sizeof chunk) &&
                        chunk.block.magic == BLOCK_MAGIC && chunk.block.size >= sizeof chunk &&
                        chunk.block.size <= end - offset;
        if (!is_block) {
            damaged(segment, offset, "expected a whole block");
            /* The fault may be in the size of the block before. */
            offset = previous = find_block(segment, previous + 1, end);
            continue;
        }
        if (chunk.block.kind == BLOCK_METADATA)
            read_metadata_block(segment, offset);
        else
            add_extent(segment, offset, &chunk);
        previous = offset;
        offset += chunk.block.size;
    }
}

static void join_recording(struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    struct native_index *index = segment->trace->native;
    struct recording *recording;
    HASH_FIND(hh, index->recordings, &header->recording, sizeof header->recording, recording);
    if (!recording) {
        recording = arena_allocate(&segment->trace->arena, sizeof *recording);
        recording->key = header->recording;
        recording->process = process_create(segment->trace, segment->input);
        recording->process->summary = *header;
        recording->process->encoding =
            (struct encoding){header->pointer_size, header->flags & SEGMENT_BIG_ENDIAN_ARGUMENTS,
                              header->flags & SEGMENT_FROM_OPENJ9};
        HASH_ADD(hh, index->recordings, key, sizeof recording->key, recording);
    }
    struct segment_header *summary = &recording->process->summary;
    recording->process->is_live |= segment->input->is_live;
    recording->is_reading_newest = header->end_ns >= summary->end_ns;
    if (recording->is_reading_newest)
        summary->end_ns = header->end_ns;
    if (header->ending != ENDING_UNKNOWN) {
        summary->ending = header->ending;
        summary->signal = header->signal;
    }
    segment->recording = recording;
}

static bool read_header(struct segment *segment)
{
    struct segment_header *header = &segment->header;
    return read_exactly(segment, segment->offset, header, sizeof *header) &&
           memcmp(header->magic, SEGMENT_MAGIC, sizeof header->magic) == 0;
}

static const char *header_fault(const struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    if (header->version > FORMAT_VERSION || header->required_features != 0)
        return "the file needs a later release of tdftrace, or its header is garbled";
    if (header->kind < SEGMENT_RECORDER || header->kind > SEGMENT_ARCHIVE ||
        (header->pointer_size != 4 && header->pointer_size != 8) ||
        header->header_size < sizeof *header || header->length < header->header_size ||
        (header->next != 0 && header->next < header->length))
        return "the header is garbled";
    return segment->trace->processes.count >= RECORDING_LIMIT
               ? "at most 16384 processes can be read together"
               : NULL;
}

/* Returns whether another follows. */
static bool index_segment(struct segment *segment)
{
    struct segment_header header = segment->header;
    uint64_t available = segment->input->size - segment->offset;
    join_recording(segment);
    if (header.length > available)
        damaged(segment, segment->input->size, "the file is cut short");
    if (header.kind == SEGMENT_RECORDER)
        index_ring(segment);
    else
        index_blocks(segment,
                     segment->offset + (header.length < available ? header.length : available));

    uint64_t distance = header.next ? header.next : header.length;
    if (distance >= available)
        return false;
    segment->offset += distance;
    if (read_header(segment) && !header_fault(segment))
        return true;
    /* A stream's writer may have died between writing blocks and taking them into `length`. */
    if (header.kind != SEGMENT_STREAM)
        damaged(segment, segment->offset, "expected a segment or the end of the file");
    return false;
}

bool native_add(struct trace *trace, struct input *input)
{
    if (!trace->native)
        trace->native = arena_allocate(&trace->arena, sizeof *trace->native);
    freeze_if_live(input);
    struct segment segment = {.trace = trace, .input = input};
    if (!read_header(&segment)) {
        damaged(&segment, input->size, "the file is cut short in its header");
        return true;
    }
    if (header_fault(&segment)) {
        trace_say(trace, input->path, "%s", header_fault(&segment));
        return false;
    }
    /* A live stream grows, and its header may be newer than the size that we saw. */
    if (input->is_live && segment.header.kind == SEGMENT_STREAM)
        input->size = (uint64_t)lseek(input->fd, 0, SEEK_END);
    while (index_segment(&segment))
        continue;
    free(segment.bytes.items);
    return true;
}
