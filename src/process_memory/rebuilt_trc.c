#include "process_memory/rebuilt_trc.h"

#include "decoders/openj9/writing.h"

static ssize_t read_rebuilt(struct input *base, void *bytes, size_t size, uint64_t offset)
{
    const struct rebuilt_trc *trc = (struct rebuilt_trc *)base;
    const size_t header_size = sink_size(&trc->header);
    memset(bytes, 0, size);
    for (size_t done = 0; done < size;) {
        uint64_t at = offset + done;
        struct slice held = slice_skip(sink_slice(&trc->header), (size_t)at);
        size_t left = held.size;
        if (at >= header_size) {
            size_t within = (size_t)((at - header_size) % trc->record_size);
            held = sink_slice(&trc->records.items[(at - header_size) / trc->record_size]);
            held = slice_skip(held, within);
            left = trc->record_size - within;
        }
        memcpy((char *)bytes + done, held.data, slice_first(held, size - done).size);
        done += left;
    }
    return (ssize_t)size;
}

static void release_rebuilt(struct input *base)
{
    struct rebuilt_trc *trc = (struct rebuilt_trc *)base;
    for (size_t i = 0; i < trc->records.count; i++)
        sink_free(&trc->records.items[i]);
    free(trc->records.items);
    sink_free(&trc->header);
}

struct rebuilt_trc *rebuilt_trc_create(const char *name, bool big_endian, size_t record_size)
{
    static const struct input_type type = {read_rebuilt, release_rebuilt};
    struct rebuilt_trc *trc = input_create(&type, sizeof *trc, name);
    if (!trc)
        out_of_memory();
    trc->big_endian = big_endian;
    trc->record_size = record_size;
    trc->header = sink_growing();
    return trc;
}

static void set_field(const struct rebuilt_trc *trc, struct sink *record, size_t offset,
                      uint64_t value, size_t size)
{
    trc_store_integer(record->begin + offset, value, size, trc->big_endian);
}

/* Each is a ring that has not wrapped. */
static struct sink *begin_record(struct rebuilt_trc *trc, const struct buffer_copier *copier)
{
    struct sink *record = VECTOR_PUSH(trc->records);
    *record = sink_growing();
    sink_repeat(record, '\0', TRC_RECORD_HEADER_SIZE);
    sink_bytes(record, copier->thread_name, strlen(copier->thread_name) + 1);
    size_t first = sink_size(record);
    sink_char(record, '\0');
    set_field(trc, record, TRC_LACKS_START_AT, !copier->history.reaches_start, 8);
    for (size_t i = 0; i < COUNT_OF(copier->head.thread_ids); i++)
        set_field(trc, record, TRC_THREAD_IDS_AT + 8 * i, copier->head.thread_ids[i], 8);
    set_field(trc, record, TRC_FIRST_ENTRY_AT, first, 4);
    set_field(trc, record, TRC_LAST_BYTE_AT, first, 4);
    trc->held_size += sink_size(record);
    return record;
}

static void put_timer_wrap(const struct rebuilt_trc *trc, struct sink *record, uint32_t old_high)
{
    char marker[TRC_MARKER_SIZE] = {[TRC_MARKER_SIZE - 1] = TRC_MARKER_SIZE};
    trc_store_integer(marker + TRC_ENTRY_WORD_AT, old_high, 4, trc->big_endian);
    sink_bytes(record, marker, sizeof marker);
}

/* How many of the newest events follow the last one that is too long for any record. */
static size_t count_fitting(const struct history *history, size_t room)
{
    size_t count = 0;
    while (count < history->events.count && history->events.items[count].size <= room)
        count++;
    return count;
}

void rebuilt_trc_add(struct rebuilt_trc *trc, const struct buffer_copier *copier)
{
    const struct history *history = &copier->history;
    struct sink *record = begin_record(trc, copier);
    size_t count = count_fitting(history, trc->record_size - sink_size(record));
    if (count < history->events.count)
        set_field(trc, record, TRC_LACKS_START_AT, true, 8);
    for (size_t i = count; i-- > 0;) {
        const struct sound_event *event = &history->events.items[i];
        uint32_t old_high = (uint32_t)((i + 1 < count ? event[1] : *event).ticks >> 32);
        size_t marker_size = old_high != event->ticks >> 32 ? TRC_MARKER_SIZE : 0;
        if (sink_size(record) + marker_size + event->size > trc->record_size)
            record = begin_record(trc, copier);
        else if (marker_size > 0)
            put_timer_wrap(trc, record, old_high);
        sink_bytes(record, history->bytes.items + event->start, event->size);
        set_field(trc, record, TRC_LAST_TICKS_AT, event->ticks, 8);
        set_field(trc, record, TRC_LAST_BYTE_AT, sink_size(record) - 1, 4);
        trc->held_size += event->size;
        trc->last_ticks = event->ticks > trc->last_ticks ? event->ticks : trc->last_ticks;
    }
}

void rebuilt_trc_finish(struct rebuilt_trc *trc, const struct trc_header *header)
{
    trc_put_header(&trc->header, header);
    for (size_t i = 0; i < trc->records.count; i++) {
        set_field(trc, &trc->records.items[i], TRC_WRITE_TICKS_AT, header->last_write_ticks, 8);
        set_field(trc, &trc->records.items[i], TRC_WRITE_MS_AT, header->last_write_ms, 8);
    }
    trc->base.size = sink_size(&trc->header) + (uint64_t)trc->records.count * trc->record_size;
}
