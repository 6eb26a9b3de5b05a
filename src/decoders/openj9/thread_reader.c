#include "decoders/openj9/thread_reader.h"

#include "base/invariant.h"
#include "decoders/openj9/stored_names.h"
#include "model/tracepoints.h"

#include <stdlib.h>

struct thread_reader {
    struct trc_thread *thread;
    size_t next_record;
    size_t end_record;
    uint32_t file;
    bool lacks_old_events;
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

static size_t load(struct thread_reader *reader, const struct trc_record *record, size_t at,
                   uint32_t begin, uint32_t end)
{
    VECTOR_EXTEND(reader->bytes, at + end - begin + PAYLOAD_SLACK);
    size_t got =
        input_read(record->input, record->offset + begin, reader->bytes.items + at, end - begin);
    if (got < end - begin)
        note_damage(reader->thread->strand.process, record->input, record->offset + begin,
                    "a record cannot be read");
    return at + got;
}

static void load_ring(struct thread_reader *reader, const struct trc_record *record)
{
    struct walk *walk = &reader->walk;
    uint32_t end = walk->ends_anywhere ? record->size : record->end;
    walk->is_ring = record->size == reader->thread->owner->header.record_size;
    walk->boundary = walk->is_ring ? load(reader, record, 0, end, record->size) : 0;
    walk->size = end ? load(reader, record, walk->boundary, record->first, end) : 0;
    reader->carry_size = 0;
    reader->has_predecessor = false;
}

/*
 * If a timer-wrap marker begins at the very end of this record, the record's last counter is
 * already past the wrap. The marker, completed from the next record, has the right high word.
 */
static bool correct_for_split_marker(struct thread_reader *reader, const struct trc_record *record)
{
    const struct trc_thread *thread = reader->thread;
    struct trc_record next;
    uint8_t marker[TRC_MARKER_SIZE + 1];
    size_t have = reader->carry_size;
    if (have >= TRC_MARKER_SIZE || reader->next_record == thread->records.count ||
        !trc_read_record(thread->owner, thread->records.items[reader->next_record], &next))
        return false;
    memcpy(marker, reader->bytes.items + reader->carry_start, have);
    size_t got =
        input_read(next.input, next.offset + next.first, marker + have, sizeof marker - have);
    if (have + got < sizeof marker || !is_timer_wrap(marker) || marker[TRC_MARKER_SIZE] != 0)
        return false;
    uint32_t high = load32(marker + TRC_ENTRY_WORD_AT, reader->walk.big_endian);
    if (high >= record->last_ticks >> 32 || high < reader->last_ticks >> 32)
        return false;
    reader->walk.high = high;
    return true;
}

static void load_continuation(struct thread_reader *reader, const struct trc_record *record)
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

static inline uint32_t word_of(const struct thread_reader *reader, const struct entry *entry)
{
    return load32(reader->bytes.items + entry->start + TRC_ENTRY_WORD_AT, reader->walk.big_endian);
}

static bool ends_with_last_event(const struct thread_reader *reader,
                                 const struct trc_record *record)
{
    const struct entry *newest = reader->entries.items;
    return reader->entries.count > 0 && word_of(reader, newest) == (uint32_t)record->last_ticks;
}

static bool walk_next_record(struct thread_reader *reader, struct trc_record *record)
{
    struct trc_thread *thread = reader->thread;
    struct record_place place = thread->records.items[reader->next_record++];
    if (!trc_read_record(thread->owner, place, record))
        return false;
    reader->walk = (struct walk){
        .big_endian = thread->owner->header.big_endian,
        .ends_anywhere = record->end > record->size,
        .high = (uint32_t)(record->last_ticks >> 32),
        .newest_low = (uint32_t)record->last_ticks,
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

static void open_next_record(struct thread_reader *reader)
{
    struct process *process = reader->thread->strand.process;
    const struct walk *walk = &reader->walk;
    struct trc_record record;
    if (!walk_next_record(reader, &record))
        return;
    if (walk->is_garbled) {
        size_t at = walk->garbled_at;
        uint64_t in_record =
            at >= walk->boundary ? record.first + at - walk->boundary : record.end + at;
        note_damage(process, record.input, record.offset + in_record, "an entry is garbled");
    }
    reader->follows_gap |= reader->has_predecessor && walk->ending == WALK_BROKE_OFF;
    reader->lacks_old_events |=
        !reader->has_predecessor && walk->ending != WALK_AT_SENTINEL && record.end != 0;
    reader->lacks_old_events |= record.lacks_start;
    reader->has_predecessor |= !walk->is_ring && record.end != 0;
    reader->writer =
        find_writer(process, record.thread, (struct slice){record.name, sizeof record.name});
    reader->file = record.input->index;
    reader->last_ticks = (uint64_t)walk->high << 32 | (uint32_t)record.last_ticks;
}

static inline struct slice stored_name_of(const struct thread_reader *reader,
                                          const struct entry *entry)
{
    const uint8_t *bytes = reader->bytes.items + entry->start;
    return (struct slice){(const char *)bytes + TRC_NAME_AT,
                          load32(bytes + TRC_NAME_SIZE_AT, reader->walk.big_endian)};
}

/* These two need `reader->name` to be the entry's. */

static inline uint32_t id_of(const struct thread_reader *reader, const struct entry *entry)
{
    return (load16(reader->bytes.items + entry->start + 1, true) - reader->name->id_offset) %
           TRACEPOINT_LIMIT;
}

static inline const struct tracepoint *known_tracepoint(const struct thread_reader *reader,
                                                        const struct entry *entry)
{
    const struct component *component = reader->name->component;
    uint32_t id = id_of(reader, entry);
    return id < component->tracepoints.count ? component->tracepoints.items[id] : NULL;
}

static inline void set_payload(struct event *event, const struct entry *entry, struct slice name)
{
    event->payload = (struct slice){slice_end(name), entry->size - TRC_EVENT_OVERHEAD - name.size};
    event->stored_size = entry->size;
}

static void describe_event(struct thread_reader *reader, const struct entry *entry,
                           struct event *event)
{
    struct slice name = stored_name_of(reader, entry);
    if (!reader->name || !slice_equals(reader->name->text, name))
        reader->name = trc_find_name(reader->thread->owner, name);
    const struct tracepoint *known = known_tracepoint(reader, entry);
    event->tracepoint =
        known ? known : component_tracepoint(reader->name->component, id_of(reader, entry));
    set_payload(event, entry, name);
}

static inline uint64_t ticks_of(const struct thread_reader *reader, const struct entry *entry)
{
    return (uint64_t)entry->high << 32 | word_of(reader, entry);
}

static inline void set_common_fields(const struct thread_reader *reader, struct event *event,
                                     uint64_t ticks)
{
    event->ticks = ticks;
    event->time_ns = trc_time_ns(&reader->thread->owner->header, ticks);
    event->steady_ns = event->time_ns;
    event->file = reader->file;
    event->writer = reader->writer;
    event->is_reserved = reader->thread->id == 0;
}

/* A loss has no time of its own, and takes that of the event after it. */
static inline uint64_t ticks_of_next_event(const struct thread_reader *reader)
{
    for (size_t i = reader->entries.count; i-- > 0 && reader->entries.count - i <= 2;) {
        const struct entry *entry = &reader->entries.items[i];
        if (entry->kind == ENTRY_EVENT)
            return ticks_of(reader, entry);
    }
    return reader->last_ticks;
}

static bool next_event(void *context, struct event *event)
{
    struct thread_reader *reader = context;
    while (reader->entries.count == 0) {
        if (reader->next_record == reader->end_record)
            return false;
        open_next_record(reader);
    }
    set_common_fields(reader, event, ticks_of_next_event(reader));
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
    event->lost.buffers = entry ? word_of(reader, entry) : 0;
    return true;
}

static size_t more_events(void *context, struct event *restrict events, size_t room)
{
    struct thread_reader *reader = context;
    size_t left = reader->entries.count;
    size_t floor = left > room ? left - room : 0;
    struct event *event = events;
    for (; left > floor; left--, event++) {
        const struct entry *entry = &reader->entries.items[left - 1];
        if (entry->kind != ENTRY_EVENT)
            break;
        struct slice name = stored_name_of(reader, entry);
        event->tracepoint =
            slice_equals(reader->name->text, name) ? known_tracepoint(reader, entry) : NULL;
        if (!event->tracepoint)
            break;
        set_common_fields(reader, event, ticks_of(reader, entry));
        set_payload(event, entry, name);
    }
    reader->entries.count = left;
    return (size_t)(event - events);
}

/* The nearest earlier record in which an entry ends. The record `first` may go on from it. */
static size_t lead_in(const struct trc_thread *thread, size_t first)
{
    const struct record_place *places = thread->records.items;
    for (struct trc_record record; first > 0 && !places[first - 1].is_ring;) {
        if (trc_read_record(thread->owner, places[--first], &record) && record.end != 0)
            break;
    }
    return first;
}

static void *open_thread(struct strand *strand, size_t first, size_t end)
{
    INVARIANT(first <= end);
    struct thread_reader *reader = allocate(1, sizeof *reader);
    reader->thread = (struct trc_thread *)strand;
    reader->end_record = end;
    /* Two records back, since the one before needs to know the time at its own start. */
    size_t start = lead_in(reader->thread, lead_in(reader->thread, first));
    for (reader->next_record = start; reader->next_record < first;)
        open_next_record(reader);
    reader->entries.count = 0;
    reader->follows_gap = false;
    return reader;
}

static void close_thread(void *context)
{
    struct thread_reader *reader = context;
    free(reader->bytes.items);
    free(reader->entries.items);
    free(reader);
}

static struct part_times times_of(const struct strand *strand, size_t part)
{
    /* A record's last counter can be a wrap of the low word ahead of its events. */
    const uint64_t wrap = UINT64_C(1) << 32;
    const struct trc_thread *thread = (const struct trc_thread *)strand;
    const struct trc_header *header = &thread->owner->header;
    const struct record_place *place = &thread->records.items[part];
    /* Threads that share the exception buffer stamp their events before their turn comes. */
    if (thread->id == 0 || place->is_ring)
        return (struct part_times){ALL_TIME, ALL_TIME};
    struct period period = {INT64_MIN, trc_time_ns(header, place->last_ticks)};
    if (part > 0 && place[-1].last_ticks > wrap)
        period.from_ns = trc_time_ns(header, place[-1].last_ticks - wrap);
    if (period.to_ns < period.from_ns)
        period = ALL_TIME;
    return (struct part_times){period, period};
}

const struct strand_type trc_thread_type = {times_of, open_thread, next_event, more_events,
                                            close_thread};

bool trc_lacks_old_events(struct trc_thread *thread)
{
    struct thread_reader *reader = open_thread(&thread->strand, 0, thread->records.count);
    /* Each ring can lack its start, and a stream only at its first record. */
    while (reader->next_record < thread->records.count && !reader->lacks_old_events &&
           !reader->has_predecessor)
        open_next_record(reader);
    bool lacks_old_events = reader->lacks_old_events;
    close_thread(reader);
    return lacks_old_events;
}

void trc_count_joins(struct trc_thread *thread, size_t *joins, size_t *breaks)
{
    const size_t most_records = 16;
    size_t first = thread->first_of_this_file;
    if (thread->records.count - first < 2)
        return;
    struct thread_reader *reader = open_thread(&thread->strand, 0, 0);
    struct trc_record record;
    for (reader->next_record = first; reader->next_record < thread->records.count &&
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
    close_thread(reader);
}
