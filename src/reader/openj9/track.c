/* The events of one thread, from records that are rings or that go on from one another. */
#include "reader/openj9/index.h"

enum {
    STORED_NAME_LIMIT = 4096
};

struct track_reader {
    struct trc_track *track;
    size_t next_record;
    VECTOR(uint8_t) bytes;
    size_t carry_start; /* the bytes that may begin the next record's first entry */
    size_t carry_size;
    uint32_t carried_high;
    bool has_predecessor;
    bool follows_gap;
    struct walk walk;
    entry_list entries; /* those still to deliver, newest first */
    const struct thread_name *writer;
    const struct stored_name *name; /* of the last event */
    uint64_t last_ticks;
};

static size_t load(struct track_reader *reader, const struct trc_record *record, size_t at,
                   uint32_t begin, uint32_t end)
{
    VECTOR_EXTEND(reader->bytes, at + end - begin);
    return at + input_read(reader->track->base.trace, record->input, record->offset + begin,
                           reader->bytes.items + at, end - begin);
}

static void load_ring(struct track_reader *reader, const struct trc_record *record)
{
    struct walk *walk = &reader->walk;
    uint32_t end = walk->ends_anywhere ? record->size : record->end;
    walk->is_ring = record->size == reader->track->owner->header.record_size;
    walk->boundary = walk->is_ring ? load(reader, record, 0, end, record->size) : 0;
    walk->size = end ? load(reader, record, walk->boundary, record->first, end) : 0;
    reader->carry_size = 0;
    reader->has_predecessor = false;
}

/*
 * If a timer-wrap marker begins at the very end of this record, the record's last counter is
 * already past the wrap. The marker, completed from the next record, has the right high word.
 */
static bool correct_for_split_marker(struct track_reader *reader, const struct trc_record *record)
{
    const struct trc_track *track = reader->track;
    struct trc_record next;
    uint8_t marker[TRC_MARKER_SIZE + 1];
    size_t have = reader->carry_size;
    if (have >= TRC_MARKER_SIZE || reader->next_record == track->records.count ||
        !trc_read_record(track->owner, track->base.trace, track->records.items[reader->next_record],
                         &next))
        return false;
    memcpy(marker, reader->bytes.items + reader->carry_start, have);
    size_t got = input_read(track->base.trace, next.input, next.offset + next.first, marker + have,
                            sizeof marker - have);
    if (have + got < sizeof marker || !is_timer_wrap(marker) || marker[TRC_MARKER_SIZE] != 0)
        return false;
    uint32_t high = load32(marker + 3, reader->walk.big_endian);
    if (high >= record->last_ticks >> 32 || high < reader->last_ticks >> 32)
        return false;
    reader->walk.high = high;
    return true;
}

static void load_continuation(struct track_reader *reader, const struct trc_record *record)
{
    struct walk *walk = &reader->walk;
    if (reader->carry_size > TRC_ENTRY_LIMIT + TRC_MARKER_SIZE)
        reader->carry_size = 0;
    if (reader->carry_size > 0)
        memmove(reader->bytes.items, reader->bytes.items + reader->carry_start, reader->carry_size);
    walk->boundary = reader->carry_size;
    size_t size = load(reader, record, walk->boundary, record->first, record->size);
    if (record->end == 0) {
        reader->carry_start = 0;
        reader->carry_size = size;
        walk->size = walk->boundary;
        return;
    }
    size_t complete = walk->boundary + record->end - record->first;
    walk->size = complete < size ? complete : size;
    walk->carried_high = reader->carried_high;
    reader->carried_high = walk->high;
    reader->carry_start = walk->size;
    reader->carry_size = size - walk->size;
}

static bool ends_with_last_event(const struct track_reader *reader, const struct trc_record *record)
{
    const struct entry *newest = reader->entries.items;
    return reader->entries.count > 0 &&
           load32(reader->bytes.items + newest->start + 3, reader->walk.big_endian) ==
               (uint32_t)record->last_ticks;
}

static bool walk_next_record(struct track_reader *reader, struct trc_record *record)
{
    struct trc_track *track = reader->track;
    struct record_place place = track->records.items[reader->next_record++];
    if (!trc_read_record(track->owner, track->base.trace, place, record))
        return false;
    reader->walk = (struct walk){
        .big_endian = track->owner->header.big_endian,
        .ends_anywhere = record->end > record->size,
        .high = (uint32_t)(record->last_ticks >> 32),
    };
    if (place.is_ring)
        load_ring(reader, record);
    else
        load_continuation(reader, record);
    reader->walk.bytes = reader->bytes.items;
    walk_entries(&reader->walk, &reader->entries);
    if (!place.is_ring && record->end != 0 && !ends_with_last_event(reader, record) &&
        correct_for_split_marker(reader, record))
        walk_entries(&reader->walk, &reader->entries);
    return true;
}

static void open_next_record(struct track_reader *reader)
{
    struct track *base = &reader->track->base;
    const struct walk *walk = &reader->walk;
    struct trc_record record;
    if (!walk_next_record(reader, &record))
        return;
    if (walk->is_garbled) {
        size_t at = walk->garbled_at;
        uint64_t in_record =
            at >= walk->boundary ? record.first + at - walk->boundary : record.end + at;
        trace_damage(base->trace, record.input, record.offset + in_record, "an entry is garbled");
    }
    reader->follows_gap |= reader->has_predecessor && walk->ending == WALK_BROKE_OFF;
    base->process->has_overwritten_events |=
        !reader->has_predecessor && walk->ending != WALK_AT_SENTINEL && record.end != 0;
    reader->has_predecessor |= !walk->is_ring && record.end != 0;
    reader->writer = find_writer(base->trace, base->process, record.thread,
                                 (struct slice){record.name, sizeof record.name});
    reader->last_ticks = (uint64_t)walk->high << 32 | (uint32_t)record.last_ticks;
}

static const struct stored_name *find_name(struct trc_track *track, struct slice text)
{
    struct trace *trace = track->base.trace;
    struct stored_name *name;
    HASH_FIND(hh, track->owner->names, text.data, text.size, name);
    if (!name && HASH_COUNT(track->owner->names) >= STORED_NAME_LIMIT) {
        text = slice_of("unknown");
        HASH_FIND(hh, track->owner->names, text.data, text.size, name);
    }
    if (name)
        return name;
    name = arena_allocate(&trace->arena, sizeof *name);
    name->text = (struct slice){arena_copy(&trace->arena, text), text.size};
    HASH_ADD_KEYPTR(hh, track->owner->names, name->text.data, text.size, name);

    bool is_internal = slice_equals(text, slice_of(TRC_INTERNAL_COMPONENT));
    struct slice module = is_internal ? slice_of("dg") : text;
    struct slice container = slice_of("");
    if (slice_ends_with(text, ")") && memchr(text.data, '(', text.size)) {
        container = slice_first(text, text.size - 1);
        module = slice_take_until(&container, '(');
    }
    name->id_offset = is_internal ? 0 : TRC_ID_OFFSET;
    name->component = component_create(trace, track->base.process, module, container);
    name->component->module = trace_find_definitions(trace, name->component);
    return name;
}

static inline void describe_event(struct track_reader *reader, const struct entry *entry,
                                  struct event *event)
{
    const uint8_t *bytes = reader->bytes.items + entry->start;
    struct slice text = {(const char *)bytes + 11, load32(bytes + 7, reader->walk.big_endian)};
    if (!reader->name || !slice_equals(reader->name->text, text))
        reader->name = find_name(reader->track, text);
    struct component *component = reader->name->component;
    uint32_t id = (load16(bytes + 1, true) - reader->name->id_offset) % TRACEPOINT_LIMIT;
    const struct tracepoint *known =
        id < component->tracepoints.count ? component->tracepoints.items[id] : NULL;
    event->tracepoint =
        known ? known : component_tracepoint(reader->track->base.trace, component, id);
    event->payload = (struct slice){slice_end(text), entry->size - TRC_EVENT_OVERHEAD - text.size};
    event->stored_size = entry->size;
}

/* A loss has no time of its own, and takes that of the event after it. */
static inline uint64_t ticks_of_next_event(const struct track_reader *reader)
{
    for (size_t i = reader->entries.count; i-- > 0 && reader->entries.count - i <= 2;) {
        const struct entry *entry = &reader->entries.items[i];
        if (entry->kind == ENTRY_EVENT)
            return (uint64_t)entry->high << 32 |
                   load32(reader->bytes.items + entry->start + 3, reader->walk.big_endian);
    }
    return reader->last_ticks;
}

static bool next_event(void *context, struct event *event)
{
    struct track_reader *reader = context;
    while (reader->entries.count == 0) {
        if (reader->next_record == reader->track->records.count)
            return false;
        open_next_record(reader);
    }
    event->ticks = ticks_of_next_event(reader);
    event->time_ns = trc_time_ns(&reader->track->owner->header, event->ticks);
    event->writer = reader->writer;
    event->is_reserved = reader->track->thread == 0;
    const struct entry *entry =
        reader->follows_gap ? NULL : &reader->entries.items[--reader->entries.count];
    if (entry && entry->kind == ENTRY_EVENT) {
        describe_event(reader, entry, event);
        return true;
    }
    reader->follows_gap = false;
    event->tracepoint = NULL;
    event->stored_size = 0;
    event->lost.events = 0;
    event->lost.buffers =
        entry ? load32(reader->bytes.items + entry->start + 3, reader->walk.big_endian) : 0;
    return true;
}

static void *open_track(struct track *base)
{
    struct track_reader *reader = allocate(1, sizeof *reader);
    reader->track = (struct trc_track *)base;
    return reader;
}

static void close_track(void *context)
{
    struct track_reader *reader = context;
    free(reader->bytes.items);
    free(reader->entries.items);
    free(reader);
}

const struct track_type trc_track_type = {open_track, next_event, close_track};

void trc_count_joins(struct trc_track *track, size_t *joins, size_t *breaks)
{
    const size_t most_records = 16;
    size_t first = track->first_of_this_file;
    if (track->records.count - first < 2)
        return;
    struct track_reader *reader = open_track(&track->base);
    struct trc_record record;
    for (reader->next_record = first; reader->next_record < track->records.count &&
                                      reader->next_record < first + most_records;) {
        if (!walk_next_record(reader, &record) || reader->next_record == first + 1 ||
            record.end == 0)
            continue;
        /* An entry at the very start joins up only if nothing was left over before it. */
        bool starts_with_carry = reader->entries.count > 0 &&
                                 reader->entries.items[reader->entries.count - 1].start == 0;
        *joins += reader->walk.ending == WALK_JOINED && starts_with_carry;
        *breaks += reader->walk.ending == WALK_BROKE_OFF;
    }
    close_track(reader);
}
