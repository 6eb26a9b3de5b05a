/* Walks the segments of an input, and joins those of one process into a recording. */
#include "decoders/tdft/tdft.h"

#include "decoders/tdft/block_index.h"
#include "decoders/tdft/metadata.h"
#include "decoders/tdft/ring_index.h"
#include "decoders/tdft/tracks.h"
#include "model/memory_copy.h"

#include <stdlib.h>

enum {
    RECORDING_LIMIT = 16384
};

static struct recording *find_recording(struct tdft_index *index, const struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    struct recording *recording;
    HASH_FIND(hh, index->recordings, &header->recording, sizeof header->recording, recording);
    if (recording)
        return recording;
    struct process *process = process_create(index->model, segment->input->name);
    process->format_name = "tdftrace";
    process->summary = *header;
    /* These are true of one segment only, and the summary is copied into others. */
    process->summary.flags &= (uint16_t) ~(SEGMENT_WAS_CUT | SEGMENT_IS_FOLLOWED);
    /* An archive of a .trc file has only the modules of its events. */
    process->lists_modules = !(header->flags & SEGMENT_FROM_OPENJ9);
    process->encoding =
        (struct encoding){header->pointer_size, header->flags & SEGMENT_BIG_ENDIAN_ARGUMENTS,
                          header->flags & SEGMENT_FROM_OPENJ9};
    recording = arena_allocate(&index->model->arena, sizeof *recording);
    *recording = (struct recording){.key = header->recording, .index = index, .process = process};
    HASH_ADD(hh, index->recordings, key, sizeof recording->key, recording);
    return recording;
}

static bool holds_end(const struct segment_header *header)
{
    if (header->kind != SEGMENT_STREAM || (header->flags & SEGMENT_HOLDS_END))
        return true;
    return header->ending != ENDING_UNKNOWN &&
           !(header->flags & (SEGMENT_IS_CONTINUED | SEGMENT_WAS_CUT));
}

static void join_recording(struct tdft_index *index, struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    struct recording *recording = segment->recording = find_recording(index, segment);
    struct segment_header *summary = &recording->process->summary;
    recording->process->is_live |= segment->input->is_live;
    if (segment->input->is_ring_in_core)
        process_set_property(recording->process, slice_of(FOUND_IN_CORE),
                             slice_of(segment->input->name));
    recording->is_reading_newest = header->end_ns >= summary->end_ns;
    recording->took_state = recording->is_reading_newest;
    if (recording->is_reading_newest) {
        summary->end_ns = header->end_ns;
        recording->latest = segment_origin(segment);
    }
    if (header->ending != ENDING_UNKNOWN) {
        summary->ending = header->ending;
        summary->signal = header->signal;
    }
    recording->has_end |= holds_end(header);
}

static bool read_header(struct segment *segment)
{
    struct segment_header *header = &segment->header;
    return input_read_all(segment->input, segment->offset, header, sizeof *header) &&
           memcmp(header->magic, SEGMENT_MAGIC, sizeof header->magic) == 0;
}

static const char *header_fault(const struct tdft_index *index, const struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    if (header->version > FORMAT_VERSION || header->required_features != 0)
        return "the file needs a later release of tdftrace, or its header is garbled";
    if (header->version == 0 || header->kind < SEGMENT_RECORDER || header->kind > SEGMENT_ARCHIVE ||
        (header->pointer_size != 4 && header->pointer_size != 8) ||
        header->header_size < sizeof *header || header->length < header->header_size ||
        (header->next != 0 && header->next < header->length))
        return "the header is garbled";
    return index->model->processes.count >= RECORDING_LIMIT
               ? "at most 16384 processes can be read together"
               : NULL;
}

/* A stream's writer may have died between writing blocks and taking them into `length`. */
static bool is_unfinished_write(struct segment *segment, uint64_t offset)
{
    const uint32_t magic = BLOCK_MAGIC;
    struct slice found = segment_read(segment, offset, sizeof magic);
    return segment->header.kind == SEGMENT_STREAM && segment->header.next == 0 &&
           slice_equals(found, slice_first(BYTES_OF(magic), found.size));
}

/* Moves on to the segment that follows, if there is one. */
static bool find_next_segment(struct tdft_index *index, struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    struct input *input = segment->input;
    uint64_t distance = header->next ? header->next : header->length;
    if (distance >= input->size - segment->offset) {
        if ((header->flags & SEGMENT_IS_FOLLOWED) && !input->is_live)
            segment_damage(segment, input->size, "the file is cut short");
        return false;
    }
    struct segment next = *segment;
    next.offset += distance;
    if (read_header(&next) && !header_fault(index, &next)) {
        *segment = next;
        return true;
    }
    if (input->is_live || is_unfinished_write(segment, next.offset))
        return false;
    segment_damage(segment, next.offset, "expected a segment or the end of the file");
    /* The other half of a stream, or its end, needs no header of its own. */
    if (header->kind == SEGMENT_STREAM && header->version >= 2)
        index_blocks(segment, next.offset, input->size);
    metadata_end_segment(segment->recording);
    return false;
}

static void index_segment(struct tdft_index *index, struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    uint64_t available = segment->input->size - segment->offset;
    uint64_t end = segment->offset + (header->length < available ? header->length : available);
    join_recording(index, segment);
    /* A live stream grows, and its header may be newer than the size that we saw. */
    if (header->length > available && !segment->input->is_live)
        segment_damage(segment, segment->input->size, "the file is cut short");
    if (header->flags & SEGMENT_WAS_CUT)
        segment_damage(segment, end,
                       "the program could write no more to this file, so later events are missing");
    if (header->kind == SEGMENT_RECORDER)
        index_ring(segment);
    else
        index_blocks(segment, segment->offset + header->header_size, end);
    metadata_end_segment(segment->recording);
}

static bool add_input(void *state, struct input *input)
{
    struct tdft_index *index = state;
    struct segment segment = {.input = input, .scratch = &index->scratch};
    if (!read_header(&segment)) {
        segment_damage(&segment, input->size, "the file is cut short in its header");
        return true;
    }
    const char *fault = header_fault(index, &segment);
    if (fault) {
        log_say(input->log, input->name, "%s", fault);
        return false;
    }
    index->allowance.input_size += input->size;
    do
        index_segment(index, &segment);
    while (!allowance_is_spent(&index->allowance) && find_next_segment(index, &segment));
    segment_exceeds_allowance(&segment, segment.offset);
    return true;
}

static bool recognises(const char start[SIGNATURE_SIZE])
{
    return memcmp(start, SEGMENT_MAGIC, SIGNATURE_SIZE) == 0;
}

static void *create(struct model *model)
{
    struct tdft_index *index = arena_allocate(&model->arena, sizeof *index);
    index->model = model;
    return index;
}

static void finish(void *state)
{
    struct tdft_index *index = state;
    for (struct recording *each = index->recordings; each; each = each->hh.next) {
        metadata_finish(each);
        tracks_finish(each);
    }
}

static void release(void *state)
{
    struct tdft_index *index = state;
    for (struct recording *each = index->recordings; each; each = each->hh.next) {
        tracks_free(each);
        module_list_free(&each->unshared);
        free(each->module_of.items);
        free(each->tracepoints.items);
        free(each->losses.items);
        free(each->offered_active.items);
    }
    HASH_CLEAR(hh, index->recordings);
    module_list_free(&index->shared);
    block_buffers_free(&index->buffers);
    free(index->origins.items);
    free(index->scratch.items);
}

const struct decoder tdft_decoder = {recognises, create, add_input, finish, release};
