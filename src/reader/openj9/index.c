#include "reader/openj9/index.h"

#include "base/calendar.h"
#include "reader/openj9/trc.h"

bool trc_read_record(const struct trc_process *owner, struct trace *trace,
                     struct record_place place, struct trc_record *record)
{
    const struct trc_header *header = &owner->header;
    bool big_endian = header->big_endian;
    uint8_t bytes[TRC_RECORD_HEADER_SIZE + sizeof record->name] = {0};
    record->input = trace->inputs.items[place.input];
    record->offset = trace->openj9->header_sizes.items[place.input] +
                     (uint64_t)place.number * header->record_size;
    uint64_t available = record->input->size - record->offset;
    record->size = (uint32_t)(available < header->record_size ? available : header->record_size);
    if (input_read(trace, record->input, record->offset, bytes,
                   record->size < sizeof bytes ? record->size : sizeof bytes) <
        TRC_RECORD_HEADER_SIZE)
        return false;
    record->last_ticks = load64(bytes, big_endian);
    record->write_ticks = load64(bytes + 16, big_endian);
    record->write_ms = load64(bytes + 24, big_endian);
    record->thread = load64(bytes + 32, big_endian);
    record->first = load32(bytes + 56, big_endian);
    record->end = load32(bytes + 60, big_endian) + 1;
    if (record->end == header->record_size + 1)
        record->end--;
    memcpy(record->name, bytes + TRC_RECORD_HEADER_SIZE, sizeof record->name);
    if (record->first < TRC_RECORD_HEADER_SIZE || record->first >= record->size)
        return false;
    if (record->first - TRC_RECORD_HEADER_SIZE < sizeof record->name)
        record->name[record->first - TRC_RECORD_HEADER_SIZE] = '\0';
    return record->end == 0 || (record->end > record->first && record->end <= header->record_size);
}

static bool is_same_process(const struct trc_header *a, const struct trc_header *b)
{
    return a->start_ticks == b->start_ticks && a->start_ms == b->start_ms &&
           a->record_size == b->record_size && a->big_endian == b->big_endian &&
           a->pointer_size == b->pointer_size && strcmp(a->trace_options, b->trace_options) == 0;
}

static struct trc_process *find_process(struct trace *trace, const struct input *input,
                                        const struct trc_header *header)
{
    struct trc_index *index = trace->openj9;
    for (size_t i = 0; i < index->processes.count; i++) {
        if (is_same_process(&index->processes.items[i]->header, header))
            return index->processes.items[i];
    }
    struct trc_process *owner = arena_allocate(&trace->arena, sizeof *owner);
    struct process *process = process_create(trace, input);
    *owner = (struct trc_process){.process = process, .header = *header};
    *VECTOR_PUSH(index->processes) = owner;
    process->trc = &owner->header;
    process->options = header->trace_options;
    process->encoding =
        (struct encoding){(uint8_t)header->pointer_size, header->big_endian, .omr = true};
    process->summary = (struct segment_header){
        .kind = SEGMENT_SNAP,
        .pointer_size = (uint8_t)header->pointer_size,
        .clock_source = header->counter_type <= 1 ? CLOCK_SOURCE_UNITLESS : CLOCK_SOURCE_IMPORTED,
        .flags = SEGMENT_FROM_OPENJ9 | (header->big_endian ? SEGMENT_BIG_ENDIAN_ARGUMENTS : 0),
        .start_ns = (int64_t)(header->start_ms * (uint64_t)NS_PER_MS),
    };
    process_set_property(trace, process, slice_of("runtime"), slice_of(header->service));
    process_set_property(trace, process, slice_of("runtime_options"),
                         slice_of(header->startup_options));
    return owner;
}

static struct trc_track *find_track(struct trace *trace, struct trc_process *owner, uint64_t thread)
{
    struct trc_track *track;
    HASH_FIND(hh, owner->tracks, &thread, sizeof thread, track);
    if (track)
        return track;
    track = arena_allocate(&trace->arena, sizeof *track);
    *track = (struct trc_track){{&trc_track_type, trace, owner->process}, owner, .thread = thread};
    HASH_ADD(hh, owner->tracks, thread, sizeof thread, track);
    *VECTOR_PUSH(trace->tracks) = &track->base;
    return track;
}

static void index_record(struct trace *trace, struct trc_process *owner, struct record_place place)
{
    struct trc_header *header = &owner->header;
    struct trc_record record;
    bool is_valid = trc_read_record(owner, trace, place, &record);
    if (record.size < header->record_size)
        trace_damage(trace, record.input, record.input->size, "the file is cut short");
    else if (!is_valid)
        trace_damage(trace, record.input, record.offset, "a record's header is garbled");
    if (!is_valid)
        return;
    if (record.write_ticks > header->last_write_ticks)
        header->last_write_ticks = record.write_ticks;
    if (record.write_ms > header->last_write_ms)
        header->last_write_ms = record.write_ms;
    find_writer(trace, owner->process, record.thread,
                (struct slice){record.name, sizeof record.name});
    owner->process->has_reserved_events |= record.thread == 0;
    place.order = record.write_ticks;
    struct trc_track *track = find_track(trace, owner, record.thread);
    VECTOR_APPEND(track->records, place);
}

/* OMR's engine streams under the mode of a snap, and a snap can hold one thread id twice. */
static bool holds_rings(struct trc_process *owner)
{
    const size_t enough = 64;
    size_t joins = 0;
    size_t breaks = 0;
    for (struct trc_track *track = owner->tracks; track && joins + breaks < enough;
         track = track->hh.next)
        trc_count_joins(track, &joins, &breaks);
    return joins <= breaks;
}

static void mark_as_rings(struct trace *trace, struct trc_track *track)
{
    for (size_t i = track->first_of_this_file; i < track->records.count; i++) {
        struct record_place *place = &track->records.items[i];
        struct trc_record record;
        place->is_ring = true;
        /* A snap writes all at once, so the time of writing says nothing of their order. */
        if (trc_read_record(track->owner, trace, *place, &record))
            place->order = record.last_ticks;
    }
}

bool trc_add(struct trace *trace, struct input *input)
{
    struct trc_header header = {0};
    enum header_outcome outcome = trc_read_header(trace, input, &header);
    if (outcome != HEADER_READ)
        return outcome == HEADER_CUT;
    if (!trace->openj9)
        trace->openj9 = arena_allocate(&trace->arena, sizeof *trace->openj9);
    struct record_place place = {.input = (uint16_t)(trace->inputs.count - 1)};
    *VECTOR_AT(trace->openj9->header_sizes, place.input) = header.size;

    struct trc_process *owner = find_process(trace, input, &header);
    for (; header.size + (uint64_t)place.number * header.record_size < input->size &&
           place.number < UINT32_MAX;
         place.number++)
        index_record(trace, owner, place);
    bool are_rings = !header.is_external && holds_rings(owner);
    if (!are_rings)
        owner->process->summary.kind = SEGMENT_STREAM;
    for (struct trc_track *track = owner->tracks; track; track = track->hh.next) {
        if (are_rings)
            mark_as_rings(trace, track);
        track->first_of_this_file = track->records.count;
    }
    return true;
}

static int by_time(const void *left, const void *right)
{
    const struct record_place *a = left;
    const struct record_place *b = right;
    if (a->order != b->order)
        return COMPARE(a->order, b->order);
    return a->input != b->input ? COMPARE(a->input, b->input) : COMPARE(a->number, b->number);
}

void trc_finish(struct trace *trace)
{
    for (size_t i = 0; trace->openj9 && i < trace->openj9->processes.count; i++) {
        struct trc_process *owner = trace->openj9->processes.items[i];
        trc_estimate_rate(&owner->header);
        owner->process->summary.end_ns =
            (int64_t)(owner->header.last_write_ms * (uint64_t)NS_PER_MS);
        for (struct trc_track *track = owner->tracks; track; track = track->hh.next)
            VECTOR_SORT(track->records, by_time);
    }
}

void trc_release(struct trace *trace)
{
    if (!trace->openj9)
        return;
    for (size_t i = 0; i < trace->openj9->processes.count; i++) {
        struct trc_process *owner = trace->openj9->processes.items[i];
        for (struct trc_track *track = owner->tracks; track; track = track->hh.next)
            free(track->records.items);
        HASH_CLEAR(hh, owner->tracks);
        HASH_CLEAR(hh, owner->names);
    }
    free(trace->openj9->processes.items);
    free(trace->openj9->header_sizes.items);
}
