/*
 * Stricter than the decoder's walk, which reads what a JVM chose to write and goes on after damage.
 * Here the first doubt ends the history.
 */
#include "process_memory/jvm_entries.h"

#include "base/bytes.h"
#include "decoders/openj9/entries.h"

enum {
    NAME_SIZE_LIMIT = 255,
    /* An entry that is under way has an unknown length, and its bytes land in any order. */
    UNFINISHED_SIZE = 256,
};

/* The entry that ends before `end`. Its size is 0 if that cannot be one. */
static struct slice entry_before(const uint8_t *bytes, size_t end)
{
    size_t size = bytes[end - 1];
    if (size == TRC_LONG_EVENT_MARK) {
        if (end < 5 || bytes[end - 4] != 0 || bytes[end - 3] != 0)
            return (struct slice){0};
        size = ((size_t)bytes[end - 2] << 8 | bytes[end - 5]) + TRC_LONG_EVENT_MARK;
    }
    return size <= end ? (struct slice){(const char *)bytes + end - size, size} : (struct slice){0};
}

static bool is_event(struct slice entry, bool big_endian)
{
    if (entry.size <= TRC_EVENT_OVERHEAD)
        return false;
    size_t mark_size = entry.data[entry.size - 1] == TRC_LONG_EVENT_MARK ? TRC_LONG_EVENT_MARK : 0;
    size_t name_size = load32(entry.data + TRC_NAME_SIZE_AT, big_endian);
    if (name_size == 0 || name_size > NAME_SIZE_LIMIT ||
        TRC_EVENT_OVERHEAD + name_size + mark_size > entry.size)
        return false;
    for (size_t i = TRC_NAME_AT; i < TRC_NAME_AT + name_size; i++) {
        if ((uint8_t)entry.data[i] < ' ' || entry.data[i] == '\x7f')
            return false;
    }
    return true;
}

/* The writer sets the record's counter first, so one that is ahead shows an entry under way. */
static uint32_t high_word_of_newest(struct history *history)
{
    uint32_t high = (uint32_t)(history->last_ticks >> 32);
    uint32_t low = (uint32_t)history->last_ticks;
    struct slice newest = entry_before(history->bytes.items, history->bytes.count);
    if (!is_event(newest, history->big_endian)) {
        history->is_being_written = true;
        return high;
    }
    uint32_t newest_low = load32(newest.data + TRC_ENTRY_WORD_AT, history->big_endian);
    history->is_being_written |= newest_low != low;
    return low < newest_low ? high - 1 : high;
}

/* A writer that passes the boundary says so in the record's head. */
static size_t first_safe_byte(const struct history *history)
{
    size_t safe = history->overwritten + (history->is_being_written ? UNFINISHED_SIZE : 1);
    safe = safe < history->boundary ? safe : history->boundary;
    return safe > history->overwritten ? safe : history->overwritten;
}

/* A clock can go back, so this counts only where bytes may have been written over. */
static bool is_out_of_order(const struct history *history, struct sound_event event)
{
    bool is_exposed = event.start < history->boundary &&
                      (history->is_being_written || event.start < UNFINISHED_SIZE);
    return is_exposed && !history->is_shared && history->events.count > 0 &&
           event.ticks > history->events.items[history->events.count - 1].ticks;
}

void find_sound_events(struct history *history)
{
    const uint8_t *bytes = history->bytes.items;
    uint32_t high = high_word_of_newest(history);
    size_t safe = first_safe_byte(history);
    size_t end = history->bytes.count;
    history->events.count = 0;
    while (end > safe) {
        struct slice entry = entry_before(bytes, end);
        size_t start = end - entry.size;
        if (entry.size == 0 || start < safe)
            break;
        if (entry.size == TRC_MARKER_SIZE && is_timer_wrap(bytes + start)) {
            high = load32(entry.data + TRC_ENTRY_WORD_AT, history->big_endian);
        } else if (is_event(entry, history->big_endian)) {
            uint64_t ticks =
                (uint64_t)high << 32 | load32(entry.data + TRC_ENTRY_WORD_AT, history->big_endian);
            struct sound_event event = {ticks, start, entry.size};
            if (is_out_of_order(history, event))
                break;
            VECTOR_APPEND(history->events, event);
        } else {
            break;
        }
        end = start;
    }
    history->reaches_start = end == history->boundary + 1 && end > safe && bytes[end - 1] == 0;
    /* The unfinished entry may end within the oldest one's number, which no check would show. */
    if (history->is_being_written && history->events.count > 0 &&
        history->events.items[history->events.count - 1].start < history->boundary)
        history->events.count--;
}

void history_free(struct history *history)
{
    free(history->bytes.items);
    free(history->events.items);
}
